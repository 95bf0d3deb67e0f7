"""Time whole `manim render` processes of a turning surface, against Manim's own ThreeDScene."""

import argparse

from render import HERE, SIZES, cold, print_heading, print_row

PEERS = {
    "SameMesh": "`ThreeDScene`, the same mesh (target 6×)",
    "DefaultMesh": "`ThreeDScene`, 32 × 32 faces",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-q", "--quality", choices=SIZES, default="h", help="the target is for h")
    quality = parser.parse_args().quality
    command = "-m", "manim", "render", f"-q{quality}", HERE / "surface_scenes.py"
    print_heading("A turning surface", "Time", "Over gd-video's", "Peak memory")
    ours = cold(*command, "Ours")
    print_row("gd-video", f"{ours.seconds:.1f} s", "1.0×", f"{ours.megabytes:.0f} MB")
    for scene, name in PEERS.items():
        cost = cold(*command, scene)
        print_row(
            name, f"{cost.seconds:.1f} s", f"{cost.seconds / ours.seconds:.1f}×", f"{cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
