"""Hands as text that people can read and type. docs/notation.md specifies it."""

from hearts_replays.notation.splitting import read_text
from hearts_replays.notation.writer import SEPARATOR, to_text

__all__ = ["SEPARATOR", "read_text", "to_text"]
