"""Structured logs on standard error, which hold no secret and no hidden card."""

import logging
import sys

import structlog
from structlog.typing import Processor

from hearts_services.errors import hide_passwords
from hearts_services.settings import Settings

# Below a warning, these write whole URLs, headers or job arguments.
_TALKATIVE = ("uvicorn.access", "httpx", "httpcore", "redis", "rq")


class _Formatter(structlog.stdlib.ProcessorFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return hide_passwords(super().format(record))


def log_format(settings: Settings) -> str:
    return settings.log_format or ("console" if sys.stderr.isatty() else "json")


def configure_logging(settings: Settings) -> None:
    """Send structlog, the standard library's logging and warnings through one handler."""
    context: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*context, _Formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(foreign_pre_chain=context, processors=_rendering(settings)))
    logging.basicConfig(handlers=[handler], level=settings.log_level.upper(), force=True)
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))


def _rendering(settings: Settings) -> list[Processor]:
    return [
        _Formatter.remove_processors_meta,
        # A plain traceback. structlog's richer ones show local variables, and so cards and tokens.
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer()
        if log_format(settings) == "json"
        else structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        ),
    ]
