"""One hand's lines to a record. Whether its moves are legal is not judged."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hearts_engine import Malformed, Rules, Seat, make_rules
from hearts_engine.cards import Cards, in_order
from hearts_engine.deal import trump_suit
from hearts_replays.found import Fault, Found
from hearts_replays.notation import values
from hearts_replays.notation.deduction import deduce, likeliest_opener, require_from_deck
from hearts_replays.notation.directions import directions, plays_fit_the_pass, which_way
from hearts_replays.notation.lines import TAGS, Line, why_not_a_title
from hearts_replays.notation.play import Branch, PlayReader
from hearts_replays.notation.tokens import read_row
from hearts_replays.notation.words import Misread, unquoted
from hearts_replays.parsing import parse_record
from hearts_replays.records import HandRecord
from hearts_replays.seating import opener, tricks_of

_FIELDS = {"players": "names", "totals": "scores"}
_MANY = ("deal", "pass", "play", "tag", "prose")


def read_hand(lines: Sequence[Line], earlier: HandRecord | Fault | None) -> Found:
    """`earlier` is the hand before it in the file, which one with no `Rules:` carries on from."""
    reader = _Reader(lines)
    try:
        return Found(lines[0].number, reader.read(earlier), tuple(reader.play_lines))
    except Malformed as error:
        raise Misread(reader.line, str(error)) from None


class _Reader:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        # Where a fault would be.
        self.line = lines[0].number
        self.fields: dict[str, Any] = {"tags": {}, "hand": 1, "names": ()}
        self.where: dict[str, int] = {}
        self.play_lines: list[int] = []
        self.rules: Rules = make_rules()
        self.rows: dict[str, dict[Seat, tuple[int, Cards]]] = {"deal": {}, "pass": {}}

    def read(self, earlier: HandRecord | Fault | None) -> HandRecord:
        self._note_keys()
        self._rules_and_names(earlier)
        play = PlayReader(self.rules.players)
        for line in self.lines:
            self.line = line.number
            if line.kind == "play":
                play.read(line)
            elif line.kind in ("deal", "pass", "kitty"):
                self._row(line, play.main)
            else:
                self._entry(line)
        main, self.line = play.finish(), self.lines[0].number
        self.play_lines = main.lines
        passes = [self.rows["pass"].get(seat, (0, ()))[1] for seat in range(self.rules.players)]
        self.fields |= {"rules": self.rules, "passes": passes, **main.fields()}
        if "hand" in self.where or not (self.rows["pass"] and main.plays):
            return self._record(main)
        self._require_direction(main)
        record = self._record(main)
        # With no seat tied to a card, the passes fit any direction: each gives the cards to others.
        if (
            not (self.rows["deal"] or main.leads)
            and record.hand == 1
            and len(directions(self.rules)) > 1
        ):
            raise Misread(self.where["pass"], which_way(self.rules))
        return record

    def _require_direction(self, main: Branch) -> None:
        """Else a missing `Hand:` would show as a slip somewhere in the tricks."""
        line, assumed = self.line, self.fields["hand"]
        for hand, way in [(assumed, ""), *directions(self.rules).items()]:
            self.fields["hand"], fits = hand, False
            with suppress(Malformed, Misread):
                fits = plays_fit_the_pass(self._record(main))
            if fits and way:
                message = f"By the tricks, these cards were passed {way}. Put `Hand: {hand}` above."
                raise Misread(self.where["pass"], message)
            if fits:
                break
        self.line, self.fields["hand"] = line, assumed

    def _record(self, main: Branch) -> HandRecord:
        if not self.rows["deal"]:
            return self._deduced(main)
        record = self._parsed(self._deal())
        if (first := opener(record)) is not None:
            self._check_leads(main, first)
        return record

    def _note_keys(self) -> None:
        for line in self.lines:
            key = _FIELDS.get(line.kind, line.kind)
            if line.kind == "prose":
                unknown = f"{line.text[:40]!r} is not part of a hand. A note goes in {{braces}}."
                raise Misread(line.number, why_not_a_title(line) or unknown)
            if key in self.where and line.kind not in _MANY:
                twice = f"`{line.kind.capitalize()}:` is also on line {self.where[key]}."
                raise Misread(line.number, f"{twice} Put --- between hands.")
            self.where.setdefault(key, line.number)

    def _rules_and_names(self, earlier: HandRecord | Fault | None) -> None:
        given = {line.kind: line for line in self.lines}
        if line := given.get("rules"):
            self.line = line.number
            self.rules = values.rules(line.text)
        elif isinstance(earlier, Fault):
            raise Malformed("This hand has no `Rules:`, and the one before it could not be read.")
        elif earlier:
            self.rules = earlier.rules
            self.fields |= {"hand": earlier.hand + 1, "names": earlier.names}
        labels = [line.label for line in self.lines if line.kind == "deal"]
        named = all(label and not re.fullmatch(r"(?i)(seat ?)?\d+", label) for label in labels)
        if line := given.get("players"):
            self.line = line.number
            self.fields["names"] = values.names(line.text, self.rules.players)
        elif labels and named and not self.fields["names"]:
            self._require_seats(len(labels))
            self.fields["names"] = labels

    def _seat(self, label: str) -> Seat:
        return values.seat(label, self.fields["names"], self.rules.players)

    def _name(self, seat: Seat) -> str:
        return (self.fields["names"] or {seat: ""})[seat] or f"Seat {seat}"

    def _require_seats(self, count: int) -> None:
        if count != self.rules.players:
            message = f"The deal has {count} seats, but the rules have {self.rules.players}."
            raise Misread(self.where["deal"], message)

    def _row(self, line: Line, main: Branch) -> None:
        if line.kind == "kitty":
            self.fields["kitty"] = tuple(read_row(line.text, main.notes))
            return
        rows = self.rows[line.kind]
        seat = self._seat(line.label or str(len(rows)))
        if seat in rows:
            raise Malformed(f"This seat's {line.kind} is also on line {rows[seat][0]}.")
        on = {"on": "pass", "number": seat} if line.kind == "pass" else {}
        rows[seat] = line.number, tuple(read_row(line.text, main.notes, **on))

    def _entry(self, line: Line) -> None:
        text, fields = line.text, self.fields
        match line.kind:
            case "heading" if "title" not in self.where:
                fields["tags"]["title"] = text
            case kind if kind in (*TAGS, "tag"):
                if (tag := line.label.lower() or kind) in fields["tags"]:
                    raise Malformed(f"The tag {tag!r} is given twice.")
                fields["tags"][tag] = unquoted(text)
            case "hand":
                fields["hand"] = values.number(text.strip(",;.# "))
            case "totals":
                fields["scores"] = list(map(values.number, values.words(text)))
            case "seat":
                fields["seat"] = self._seat(text)
            case "winks":
                fields["winks"] = [self._seat(label) for label in text.split(",") if label.strip()]
            case "trump":
                fields["trump"] = values.trump(text)
            case "times":
                fields["times"] = values.times(text)
            case "origins":
                fields["origins"] = values.words(text.lower())
            case "analysis" | "extra":
                fields[line.kind] = values.json(text)

    def _deal(self) -> dict[str, object]:
        rules, rows = self.rules, self.rows["deal"]
        self._require_seats(len(rows))
        for line, cards in rows.values():
            if len(cards) != rules.cards_each:
                raise Misread(line, f"This deal has {len(cards)} cards, not {rules.cards_each}.")
        kitty = self.fields.get("kitty", ())
        placed = [*rows.values(), (self.where.get("kitty", 0), kitty)]
        dealt = [card for _, cards in placed for card in cards]
        require_from_deck(rules, dealt, [line for line, cards in placed for _ in cards], "dealt")
        if kitty and len(kitty) != rules.kitty_size:
            message = f"The kitty has {len(kitty)} cards, not {rules.kitty_size}."
            raise Misread(self.where["kitty"], message)
        rest = in_order((Counter(rules.deck) - Counter(dealt)).elements())
        return {"deal": [rows[seat][1] for seat in sorted(rows)], "kitty": kitty or rest}

    def _deduced(self, main: Branch) -> HandRecord:
        rules = self.rules
        if len(main.plays) != rules.players * rules.cards_each:
            raise Malformed(
                f"With no `Deal` lines, a hand needs all its {rules.cards_each} tricks;"
                f" this one has {len(main.plays) // rules.players}."
            )
        require_from_deck(rules, main.plays, main.lines, "played")
        if rules.trumps == "cut" and not self.fields.get("trump"):
            raise Malformed("These rules cut for trumps, so the hand needs a `Trump:` line.")
        if main.leads and main.leads[0].trick == 1:
            self.line = main.leads[0].line
            return self._led_by(self._seat(main.leads[0].label), main)
        records, errors = [], []
        for first in range(rules.players):
            try:
                records.append(self._led_by(first, main))
            except Malformed as error:
                errors.append(Misread(self.line, str(error)))
            except Misread as error:
                errors.append(error)
        # Where nothing tells the seats apart, it cannot matter which is called 0.
        alike = not (self.fields["names"] or self.fields.keys() & {"seat", "scores", "winks"})
        if len(records) == 1 or (records and alike and not self.rows["pass"]):
            return records[0]
        if not records:
            offset = rules.pass_offset(self.fields["hand"])
            tricks = tricks_of(main.plays, rules, self._trump(), 0)
            raise errors[likeliest_opener(tricks, self.fields["passes"], offset)]
        raise Misread(main.lines[0], "Say who led the first trick, as in `1. Ann: 2C ...`.")

    def _led_by(self, first: Seat, main: Branch) -> HandRecord:
        rules, fields = self.rules, self.fields
        self._check_leads(main, first)
        self.line = self.where.get("pass", self.lines[0].number)
        tricks = tricks_of(main.plays, rules, self._trump(), first)
        offset = rules.pass_offset(fields["hand"])
        names = [self._name(seat) for seat in range(rules.players)]
        found = deduce(rules, offset, tricks, self.rows["pass"], fields.get("kitty", ()), names)
        record = self._parsed(found | {"discard": fields.get("discard") or found.get("discard")})
        if (actual := opener(record)) not in (None, first):
            message = f"By these rules and cards {record.name(actual or 0)} leads the first trick."
            raise Misread(main.lines[0], message)
        return record

    def _trump(self) -> str | None:
        return trump_suit(self.rules, self.fields["hand"], self.fields.get("trump"))

    def _check_leads(self, branch: Branch, first: Seat) -> None:
        """A record has no room for a lead out of turn, so to pass over one would misread it."""
        tricks = tricks_of(branch.plays, self.rules, self._trump(), first) if branch.leads else []
        for line, number, label in branch.leads:
            self.line = line
            if number <= len(tricks) and self._seat(label) != (seat := tricks[number - 1].leader):
                fault = f"By the cards, {self._name(seat)} leads trick {number}, not {label}."
                hint = f" Check trick {number - 1} too." if number > 1 else ""
                raise Malformed(fault + hint)
        for variation in branch.variations:
            self._check_leads(variation, first)

    def _parsed(self, deal: dict[str, object]) -> HandRecord:
        try:
            return parse_record(self.fields | deal)
        except Malformed as error:
            field = re.search(r"`(\w+)", str(error))
            line = self.where.get(field[1] if field else "", self.lines[0].number)
            raise Misread(line, str(error)) from None
