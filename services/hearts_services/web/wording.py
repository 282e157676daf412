"""Times and clocks as the pages put them."""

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
