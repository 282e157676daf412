"""`hearts doctor`."""

from hearts_services.cli.operating import Json, show, with_services
from hearts_services.cli.options import StoreOptions, settings_from


def doctor(*, json: Json = False, options: StoreOptions | None = None) -> int:
    """Check a server: durability, room, backups, projections, stuck tables and failed jobs.

    It changes nothing, and exits with status 1 if it finds a problem.

    Example: `hearts doctor --data-dir ~/hearts`
    """
    settings = settings_from(options)
    from hearts_services.operating.doctor import examine

    findings = with_services(settings, examine)
    for it in findings:
        show(it, json, f"{it.verdict:<8} {it.check:<14} {it.detail}")
    return int(any(it.verdict == "problem" for it in findings))
