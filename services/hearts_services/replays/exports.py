"""A hand or a game as a file, with the notes that its reader may see."""

import hashlib
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hearts_replays import csv_records
from hearts_replays.json_records import to_json
from hearts_replays.notation import SEPARATOR, to_text
from hearts_replays.records import HandRecord
from hearts_replays.viewing.remarks import Remark, annotated
from hearts_replays.viewing.study import Game
from hearts_services.problems import NotFound
from hearts_services.replays.offline import to_html
from hearts_services.replays.opened import Opened
from hearts_services.replays.orders import Analyse, Export, Format, Orders


class FileKind(NamedTuple):
    suffix: str
    media_type: str


KINDS: dict[Format, FileKind] = {
    "json": FileKind("json", "application/json"),
    "text": FileKind("txt", "text/plain"),
    "csv": FileKind("csv", "text/csv"),
    "html": FileKind("html", "text/html"),
}


class Contents(NamedTuple):
    """All that can change in an export. A finished deal's cards cannot."""

    game: Game
    names: dict[str, str]
    remarks: list[list[Remark]]
    analyses: list[bytes | None]


async def contents_of(opened: Opened, orders: Orders, format: Format) -> Contents:
    hands = opened.game.hands
    if not hands:
        raise NotFound("No hand has been finished yet.")
    analyses = [
        (await orders.progress(Analyse(opened.source, hand.deal))).result
        if format in ("json", "html")
        else None
        for hand in hands
    ]
    names = await opened.players.names(opened.people)
    return Contents(opened.game, names, await opened.remarks(hands), analyses)


def export_order(opened: Opened, format: Format, contents: Contents) -> Export:
    digest = hashlib.sha256(msgspec.json.encode(contents)).hexdigest()
    return Export(opened.source, opened.deal, opened.reader, format, digest)


def render(records: list[HandRecord], contents: Contents, format: Format, whole: bool) -> str:
    """With `whole`, JSON is an array however few hands there are."""
    records = [
        annotated(replace(record, analysis=msgspec.json.decode(made)) if made else record, remarks)
        for record, remarks, made in zip(records, contents.remarks, contents.analyses, strict=True)
    ]
    match format:
        case "json":
            lines = ",\n".join(map(to_json, records))
            return f"[\n{lines}\n]\n" if whole else f"{lines}\n"
        case "text":
            return SEPARATOR.join(map(to_text, records))
        case "csv":
            rows = (csv_records.csv_rows(record, at) for at, record in enumerate(records, 1))
            return csv_records.HEADER + "".join(rows)
        case "html":
            return to_html(records, contents.game)
