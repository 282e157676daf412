"""Waiting for other processes, with no fixed sleeps."""

import os
import time
from pathlib import Path


def eventually(look, seconds=30):
    """The first true answer of `look`."""
    deadline = time.monotonic() + seconds
    while not (answer := look()):
        assert time.monotonic() < deadline, f"Still {answer!r} after {seconds} seconds."
        time.sleep(0.02)
    return answer


def is_alive(pid):
    """A zombie counts as dead: in a container, nothing may ever reap an orphan."""
    try:
        os.kill(pid, 0)
        if Path("/proc/self/stat").exists():
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (ProcessLookupError, FileNotFoundError):
        return False
    return True
