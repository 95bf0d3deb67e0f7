import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_every_dependency_is_locked_to_a_version_that_it_allows():
    """After changing a dependency, run `make lock`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = [Requirement(line) for line in (ROOT / "requirements.lock").read_text().splitlines()]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        own = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        versions = [exact.version for pin in own for exact in pin.specifier]
        assert versions, f"{wanted} is not locked"
        assert all(version in wanted.specifier for version in versions), wanted
