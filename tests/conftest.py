import runpy
from pathlib import Path

import pytest

from gd_video.look import Look, using

SCENES = Path(__file__).parents[1] / "scenes"


@pytest.fixture
def lesson(tmp_path):
    """Load a lesson's scene class, perhaps from a copy of its file with some text replaced."""

    def load(name, *edits):
        source = (SCENES / f"{name}.py").read_text("utf-8")
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        copy = tmp_path / f"{name}.py"
        copy.write_text(source, "utf-8")
        found = runpy.run_path(str(copy), run_name="lesson").values()
        [scene] = (value for value in found if isinstance(value, type) and value.__module__ == "lesson")
        return scene

    with using(Look()):
        yield load
