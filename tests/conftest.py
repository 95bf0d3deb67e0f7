from pathlib import Path

import pytest

from gd_video.look import Look, using
from gd_video.sources.scene_file import load_scene

SCENES = Path(__file__).parents[1] / "scenes"


@pytest.fixture
def lesson(tmp_path_factory):
    """Load a lesson's scene class, perhaps from a copy with text replaced in its storyboard or picture."""

    def load(name, *edits):
        if not edits:
            return load_scene(SCENES / f"{name}.py")
        files = {"story.py": SCENES / f"{name}.py", "edited.py": SCENES / "pictures" / f"{name}.py"}
        texts = {file: path.read_text("utf-8") for file, path in files.items() if path.exists()}
        for old, new in edits:
            file = next(file for file, text in texts.items() if old in text)
            texts[file] = texts[file].replace(old, new)
        folder = tmp_path_factory.mktemp(name)
        for file, text in texts.items():
            (folder / file).write_text(text.replace(f"gd_scenes.pictures.{name}", "edited"), "utf-8")
        return load_scene(folder / "story.py")

    with using(Look()):
        yield load
