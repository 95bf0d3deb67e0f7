"""Make renders/gallery/: the README's animation, a poster for each lesson, and one lesson narrated."""

from pathlib import Path

from PIL import Image

from gd_video import animate
from gd_video.files import replacing
from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

GALLERY = Path(__file__).resolve().parents[1] / "renders" / "gallery"
# Every clone holds the gallery, so it has room for only one whole lesson.
MOST_BYTES = 10_000_000
NARRATED = "loss"


def save_poster(name: str, path: Path) -> None:
    """The poster is the picture on which the lesson ends."""
    scene_class = load_scene(course()[name])
    beat = storyboard(scene_class).beats[-1]  # type: ignore[attr-defined]
    stills: list[Image.Image] = []
    step_through(scene_class, lambda moment: stills.append(Image.fromarray(moment.picture())), at=[beat.rest])
    poster = stills[0].reduce(2).quantize(256, dither=Image.Dither.NONE)
    with replacing(path) as temporary:
        poster.save(temporary, "PNG", optimize=True)


def main() -> None:
    animate("x^2", start=-10, lr=1.15, steps=10, seconds=36, quality="l", output=GALLERY / "overshoot.gif")
    animate(NARRATED, narrate=True, output=GALLERY / f"{NARRATED}.mp4")
    with using(Look()):
        for name in course():
            print(name, flush=True)
            save_poster(name, GALLERY / f"{name}.png")
    if (size := sum(file.stat().st_size for file in GALLERY.iterdir())) > MOST_BYTES:
        raise SystemExit(f"The gallery is {size / 1e6:.1f} MB. Keep it under {MOST_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
