import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def pins():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def test_the_constraints_hold_versions_and_nothing_else():
    assert [pin for pin in pins() if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []


def test_every_dependency_is_pinned_to_a_version_that_the_project_accepts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"])
    pinned = {canonicalize_name(name): to for name, to in (pin.split("==") for pin in pins())}
    for requirement in needed:
        version = pinned.get(canonicalize_name(requirement.name))
        assert version, f"Pin {requirement.name} in constraints.txt."
        assert version in requirement.specifier, f"{requirement} is pinned to {version}."
