"""The kernel is compiled once, and never run stale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hearts_engine
from hearts_engine.bots import warm_up

WARM_UP = """if True:
    from hearts_engine.bots import warm_up
    from hearts_engine.bots.kernel import rollouts, worlds
    warm_up()
    entries = rollouts.consider, rollouts.play_out, worlds.retrace, worlds.sample
    print(sum(len(entry.stats.cache_misses) for entry in entries))
"""
# The smallest part of the kernel that calls into another file.
RETRACE = """if True:
    from hearts_engine import make_rules
    from hearts_engine.bots.kernel.rulebook import Rulebook
    from hearts_engine.bots.kernel.worlds import retrace
    book = Rulebook(make_rules(), 1, None)
    retrace(book.record, book.new_table(), book.numbers([]))
    print(len(retrace.stats.cache_misses))
"""


def compiled(program, **env):
    """How many functions a new process has to compile."""
    return int(subprocess.check_output([sys.executable, "-c", program], env=os.environ | env))


def test_after_one_warm_up_the_next_process_compiles_nothing():
    warm_up()
    assert compiled(WARM_UP) == 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache as Linux does")
def test_an_install_that_cannot_be_written_to_is_cached_for_the_user(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    package = tmp_path / "hearts_engine"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(hearts_engine.__file__).parent, package, ignore=ignore)
    kernel = package / "bots" / "kernel"
    # A file in the way stops even root.
    (kernel / "__pycache__").touch()
    env = {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert [compiled(RETRACE, **env) for _ in range(2)] == [1, 0]

    with (kernel / "tricks.py").open("a") as called:
        called.write("# A new release.\n")
    assert compiled(RETRACE, **env) == 1
    # With nowhere at all to write, it still runs.
    assert compiled(RETRACE, **env | {"XDG_CACHE_HOME": str(kernel / "__pycache__")}) == 1
