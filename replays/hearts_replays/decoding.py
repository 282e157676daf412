"""Bytes to lines of text, however they were saved, and as soon as they arrive."""

import codecs
import io
from collections.abc import Iterator
from typing import NamedTuple

_CHUNK = 65536
# Bytes that are not UTF-8 arrive as lone surrogates, and are taken for Windows-1252.
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


class Piece(NamedTuple):
    """A line with its newline, or as much of it as has arrived."""

    line: int
    text: str


def pieces(stream: io.BufferedIOBase) -> Iterator[Piece]:
    line = 1
    for text in _decoded(stream):
        *whole, rest = text.split("\n")
        for part in whole:
            yield Piece(line, part + "\n")
            line += 1
        if rest:
            yield Piece(line, rest)
    yield Piece(line, "\n")


def text_of(data: bytes) -> str:
    """A whole file, less any DOS end-of-file mark."""
    return "".join(_decoded(io.BytesIO(data))).rstrip("\x1a\n")


def _decoded(stream: io.BufferedIOBase) -> Iterator[str]:
    data = b""
    while len(data) < 4 and (more := stream.read1(_CHUNK)):
        data += more
        if len(data) > 1 and data.isascii() and all(data):
            break  # A short first line on a pipe must not wait for a second.
    encoding = _encoding(data)
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    while True:
        text = decoder.decode(data, final=not data)
        yield text if text.isascii() else text.translate(_WINDOWS)
        if not data:
            return
        data = stream.read1(_CHUNK)


def _encoding(start: bytes) -> str:
    if start.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no mark, UTF-16 shows by the zero byte beside each plain letter.
    even, odd = start[:200:2].count(0), start[1:200:2].count(0)
    if max(even, odd) * 4 > len(start[:200]):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"
