"""Rule sets as people type them, such as `omnibus target=50`."""

import re
from collections.abc import Iterable, Sequence

from hearts_engine.errors import Malformed
from hearts_engine.options import OPTIONS, Option
from hearts_engine.presets import overrides, parse_rules
from hearts_engine.rules import Rules

_SWITCH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)


def read_rules(words: Sequence[str]) -> Rules:
    """From `[PRESET] [OPTION=VALUE...]`, or `Malformed`."""
    if words and "=" not in words[0]:
        words = [f"preset={words[0].lower()}", *words[1:]]
    return parse_rules(read_options(words))


def write_rules(rules: Rules) -> str:
    """
    >>> write_rules(read_rules(["Omnibus", "partners=yes"]))
    'omnibus partners=true'
    """
    changes = (write_option(*option) for option in overrides(rules).items())
    return " ".join((rules.preset, *changes))


def read_options(words: Iterable[str]) -> dict[str, object]:
    """Options as people type them, ready for `make_rules`, which judges the values.

    >>> read_options(["remove=2c,10d", "partners=yes", "hands=none"])
    {'remove': ['2C', 'TD'], 'partners': True, 'hands': None}
    """
    options: dict[str, object] = {}
    for word in words:
        name, equals, text = word.partition("=")
        name = name.strip().lower().replace("-", "_")
        if not equals:
            raise Malformed(f"Write an option as NAME=VALUE, such as moon=add, not {word[:40]!r}.")
        if name in options:
            raise Malformed(f"The option {name[:40]!r} is given twice.")
        options[name] = _value(OPTIONS[name], text.strip().lower()) if name in OPTIONS else text
    return options


def write_option(name: str, value: object) -> str:
    """The reverse of `read_options`, for one option."""
    if isinstance(value, dict):
        value = [f"{joker}:{face}" for joker, face in value.items()]
    if isinstance(value, list | tuple):
        return f"{name}={','.join(map(str, value)) or 'none'}"
    return f"{name}={str(value).lower() if value is None or isinstance(value, bool) else value}"


def _value(option: Option, text: str) -> object:
    nothing = text in ("", "none", "null")
    # Brackets and quotes are passed over, so that JSON reads too.
    items = [] if nothing else re.findall(r"""[^\s,:\[\]{}"']+""", text)
    cards = [item.upper().replace("10", "T") for item in items]
    match option.kind:
        case "switch":
            return _SWITCH.get(text, text)
        case "number":
            return None if nothing else _number(text)
        case "card":
            return " ".join(cards) or None
        case "cards":
            return cards
        case "offsets":
            return list(map(_number, items))
        case "faces":
            return text if len(cards) % 2 else dict(zip(cards[::2], cards[1::2], strict=True))
        case "choice":
            return text.replace("-", "_")


def _number(text: str) -> int | str:
    plain = text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    return int(plain) if re.fullmatch(r"[-+]?[0-9]{1,12}", plain) else text
