import os

import pytest

from hearts_services.cli import main
from hearts_services.settings import Settings
from hearts_services.wiring import open_services
from tests.support.services import Clock


def database(url, number):
    """Another database of the tests' Redis."""
    return f"{url}?db={number}" if url.startswith("unix") else f"{url[:-1]}{number}"


@pytest.fixture
async def elsewhere(redis_url, tmp_path_factory):
    """Services on an empty Redis and an empty folder, other than those of `services`."""
    settings = Settings(redis_url=database(redis_url, 1), data_dir=tmp_path_factory.mktemp("new"))
    async with open_services(settings, Clock()) as opened:
        yield opened


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `hearts` in this process, and gives its status, output and errors."""
    monkeypatch.setattr("hearts_services.cli.options.configure_logging", lambda settings: None)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([os.fspath(it) for it in arguments])
        return ended.value.code, *capsys.readouterr()

    return run
