"""Time narrated renders, at first and with the speech cached, against a silent clip of the same length."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from render import print_heading, print_row, run

CLIPS = {
    "three rates": ["--f", "x^4 - 8x^3", "--lr", "auto"],
    "momentum on contours": ["--f", "x^2 + 4y^2", "--optimizer", "momentum"],
    "overshoot": ["overshoot"],
}
_LENGTH = "import av, sys; print(av.open(sys.argv[1]).duration / av.time_base)"


def main() -> None:
    print_heading(
        "At 1080p60", "Length", "Silent", "First time (target 3×)", "Cached (target 1.5×)", "Peak memory"
    )
    for name, source in CLIPS.items():
        with TemporaryDirectory() as folder:
            os.environ["GD_CACHE"] = folder
            render = ["-m", "gd_video", "render", *source, "-o", "clip.mp4"]
            first, cached = (run(folder, *render, "--narrate") for _ in range(2))
            length = float(subprocess.check_output([sys.executable, "-c", _LENGTH, Path(folder, "clip.mp4")]))
            silent = run(folder, *render, "--seconds", length)
        ratios = (f"{cost.seconds:.1f} s, {cost.seconds / silent.seconds:.2f}×" for cost in (first, cached))
        memory = f"{first.megabytes:.0f} MB, then {cached.megabytes:.0f} MB"
        print_row(name, f"{length:.0f} s", f"{silent.seconds:.1f} s", *ratios, memory)


if __name__ == "__main__":
    main()
