"""Reading a log, receipts and keys, however they were saved. `Malformed` if they are not."""

import io
import json
import re
from typing import Any, TypeVar

import msgspec

from hearts_engine import Malformed
from hearts_engine.table.events import FORMAT
from hearts_events.log import Log
from hearts_events.receipts import Receipt
from hearts_replays.decoding import pieces
from hearts_replays.json_records import json_value

T = TypeVar("T")

_KEY = re.compile(r"\b[0-9a-f]{64}\b")


def is_log(data: bytes) -> bool:
    """Rather than hand records. It may still be a broken one."""
    text = _text(data)
    return bool(re.search(r'"events"\s*:', text)) and not re.search(r'"deal"\s*:', text)


def read_log(data: bytes) -> Log:
    value = _json(_text(data), "a table's log")
    if isinstance(value, dict) and type(value.get("format")) is int and value["format"] > FORMAT:
        raise Malformed(f"The log is in format {value['format']}, which needs a later release.")
    return _convert(value, Log, "a table's log")


def read_receipts(data: bytes) -> list[Receipt]:
    """One, an array of them or one a line. A move's answer or a log stands for its receipt."""
    text, what = _text(data).strip(), "a receipt"
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    one_a_line = lines and all(line[0] == "{" and line[-1] == "}" for line in lines)
    value = [_json(line, what) for line in lines] if one_a_line else _json(text, what)
    items = value if isinstance(value, list) and value else [value]
    inner = (item.get("receipt", item) if isinstance(item, dict) else item for item in items)
    return [_convert(item, Receipt, what) for item in inner]


def read_keys(data: bytes) -> list[str]:
    """Public keys in hexadecimal: bare, or as the server publishes them."""
    if keys := _KEY.findall(_text(data).lower()):
        return keys
    raise Malformed("There is no public key in it. One is 64 hexadecimal digits.")


def _text(data: bytes) -> str:
    return "".join(piece.text for piece in pieces(io.BytesIO(data))).rstrip("\x1a\n")


def _json(text: str, what: str) -> Any:
    try:
        value = json_value(text)
        # JSON can spell half of a surrogate pair, which has no bytes to hash.
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Malformed(f"This is not {what}: some of its text is not Unicode.") from None
    except ValueError as error:
        raise Malformed(f"This is not {what}, or not JSON: {error}.") from None
    return value


def _convert(value: object, kind: type[T], what: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Malformed(f"This is not {what}: {error}.") from None
