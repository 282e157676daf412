"""Checking an exported log, with no server. docs/disputes.md says what that proves."""

from hearts_replays.verify.failure import Failure
from hearts_replays.verify.files import Damaged, read_keys, read_log, read_receipts
from hearts_replays.verify.verdict import Verdict, verify

__all__ = ["Damaged", "Failure", "Verdict", "read_keys", "read_log", "read_receipts", "verify"]
