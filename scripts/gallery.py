"""Make renders/gallery/: the README's animation, a poster for each lesson, and the core six for slides."""

from pathlib import Path

from PIL import Image

from gd_video.files import replacing
from gd_video.look import Look, using
from gd_video.render.api import render_file, step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

GALLERY = Path(__file__).resolve().parents[1] / "renders" / "gallery"
CORE = ("first_steps", "tangent", "oscillation", "overshoot", "plateau", "taylor")
# The last frame is the poster, unless an earlier beat shows more of what the lesson is about.
POSTER_BEATS = {"taylor": "taylor.opposite", "plateau": "plateau.crawl", "saddle": "saddle.parts"}


def save_poster(name: str, path: Path) -> None:
    scene_class = load_scene(course()[name])
    beats = storyboard(scene_class).beats  # type: ignore[attr-defined]
    beat = next((beat for beat in beats if beat.key == POSTER_BEATS.get(name)), beats[-1])
    stills: list[Image.Image] = []
    step_through(scene_class, lambda moment: stills.append(Image.fromarray(moment.picture())), at=[beat.rest])
    poster = stills[0].reduce(2).quantize(256, dither=Image.Dither.NONE)
    with replacing(path) as temporary:
        poster.save(temporary, "PNG", optimize=True)


def main() -> None:
    with using(Look()):
        render_file(load_scene(course()["overshoot"]), GALLERY / "overshoot.gif", quality="l")
        for name, file in course().items():
            print(name, flush=True)
            save_poster(name, GALLERY / f"{name}.png")
            if name in CORE:
                render_file(load_scene(file), GALLERY / f"{name}.mp4", quality="m")


if __name__ == "__main__":
    main()
