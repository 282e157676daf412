"""Running `hearts` in the test's own process."""

import pytest

from hearts_services.cli import main


def status_of(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code
