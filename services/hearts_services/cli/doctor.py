"""`hearts doctor`."""

import msgspec

from hearts_services.cli.operating import with_services
from hearts_services.cli.options import StoreOptions, settings_from
from hearts_services.errors import plain_line


def doctor(*, json: bool = False, options: StoreOptions | None = None) -> int:
    """Check a server: durability, room, backups, projections, stuck tables and failed jobs.

    It changes nothing, and exits with status 1 if it finds a problem.

    Example: `hearts doctor --data-dir ~/hearts`

    Parameters
    ----------
    json
        One JSON object a line.
    """
    settings = settings_from(options)
    from hearts_services.operating.doctor import examine

    findings = with_services(settings, examine)
    for it in findings:
        line = plain_line(f"{it.verdict:<8} {it.check:<14} {it.detail}")
        print(msgspec.json.encode(it).decode() if json else line)
    return int(any(it.verdict == "problem" for it in findings))
