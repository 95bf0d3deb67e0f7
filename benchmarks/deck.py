"""Time whole `gd-video deck` processes, against rendering the same lessons at the same quality."""

import argparse

from render import cold, print_heading, print_row

LESSONS = ["first_steps", "overshoot", "plateau", "taylor"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=LESSONS, help="all is the whole course")
    parser.add_argument("-q", "--quality", default="m")
    options = parser.parse_args()

    def seconds(command: str, output: str) -> float:
        return cold("-m", "gd_video", command, *options.sources, "-q", options.quality, "-o", output).seconds

    print_heading(" ".join(options.sources), "Time", "Over rendering (target 1.2×)")
    rendering = seconds("render", "clips")
    print_row("`render`", f"{rendering:.1f} s", "1.00×")
    for suffix in (".pptx", ".html", ".pdf"):
        deck = seconds("deck", f"deck{suffix}")
        print_row(f"`deck`, {suffix}", f"{deck:.1f} s", f"{deck / rendering:.2f}×")


if __name__ == "__main__":
    main()
