"""Times, clocks and rule sets as the pages put them."""

from msgspec.structs import replace

from hearts_engine.explain import Explanation, explain
from hearts_engine.rules import Rules
from hearts_engine.sentences import plural

_UNITS = {"day": 86400, "hour": 3600, "minute": 60}


def span(seconds: float) -> str:
    """In the largest unit that there are two of, or exactly one; rounded down.

    >>> span(86400), span(86399), span(100_000)
    ('1 day', '23 hours', '27 hours')
    """
    for unit, size in _UNITS.items():
        if seconds >= 2 * size or seconds == size:
            return plural(int(seconds // size), unit)
    return plural(max(0, int(seconds)), "second")


def clock_words(turn_seconds: int | None) -> str:
    if turn_seconds is None:
        return "There is no clock."
    return f"Each turn may take {span(turn_seconds)}. After that, a bot makes the move."


def in_words(rules: Rules) -> Explanation:
    """The game's length is a choice of its own here, and no house rule."""
    return replace(explain(rules), title=explain(replace(rules, hands=None)).title)
