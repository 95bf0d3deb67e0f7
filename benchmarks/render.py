"""Time whole `manim render` processes on the fast renderer and on its peers, and print Markdown tables."""

import argparse
import os
import platform
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LESSONS = {path.stem: path for path in sorted((HERE.parent / "scenes").glob("[!_]*.py"))}
CLIPS = {"plain": HERE / "plain_scene.py", **LESSONS}
BEST_FLAGS = ["--disable_caching", "--max-inflight-encoders", "4", "--encoder-option", "preset=veryfast"]
SIZES = {"l": (854, 480, 15), "m": (1280, 720, 30), "h": (1920, 1080, 60)}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Result(NamedTuple):
    cost: Cost
    frames: int
    file_megabytes: float
    psnr: float


class Row(NamedTuple):
    fast: Result
    defaults: Result
    best: Cost | None
    floor: Cost

    def speed_up(self, peer: Cost) -> float:
        return peer.seconds / self.fast.cost.seconds


def run(folder: str, *arguments: object, renderer: str = "fast") -> Cost:
    """This process imports nothing heavy, since a child's peak memory starts at its parent's."""
    command = [sys.executable, *map(str, arguments)]
    log = Path(folder, "log")
    with log.open("w") as output:
        start = time.perf_counter()
        environment = os.environ | {"GD_RENDERER": renderer}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{log.read_text()[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def cold(*arguments: object, renderer: str = "fast") -> Cost:
    with TemporaryDirectory() as folder:
        return run(folder, *arguments, renderer=renderer)


def manim_render(clip: str, quality: str) -> list[object]:
    return ["-m", "manim", "render", f"-q{quality}", CLIPS[clip], *(["Plain"] if clip == "plain" else [])]


def rendered(clip: str, quality: str) -> list[Result]:
    """On our renderer, then on Manim's. Judging the two files is not timed, so it takes both cores."""
    with TemporaryDirectory() as ours, TemporaryDirectory() as manims:
        folders = {"fast": ours, "manim": manims}
        costs = {
            renderer: run(
                folder, *manim_render(clip, quality), "-o", Path(folder, "clip.mp4"), renderer=renderer
            )
            for renderer, folder in folders.items()
        }

        def judged(renderer: str) -> Result:
            folder, video = folders[renderer], Path(folders[renderer], "clip.mp4")
            run(folder, HERE / "fidelity.py", CLIPS[clip], quality, video, renderer=renderer)
            frames, psnr = Path(folder, "log").read_text().split()[-2:]
            return Result(costs[renderer], int(frames), video.stat().st_size / 1e6, float(psnr))

        with ThreadPoolExecutor() as threads:
            return list(threads.map(judged, folders))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def compare(clip: str, quality: str, *, with_flags: bool) -> Row:
    fast, defaults = rendered(clip, quality)
    best = cold(*manim_render(clip, quality), *BEST_FLAGS, renderer="manim") if with_flags else None
    floor = cold(HERE / "floor.py", "floor.mp4", fast.frames, *SIZES[quality])
    row = Row(fast, defaults, best, floor)
    print_row(
        clip,
        f"{fast.frames / SIZES[quality][2]:.0f} s",
        f"{fast.cost.seconds:.1f} s",
        *(
            f"{peer.seconds:.1f} s ({row.speed_up(peer):.1f}×)" if peer else ""
            for peer in (defaults.cost, best)
        ),
        f"{floor.seconds:.1f} s ({1 / row.speed_up(floor):.2f}×)",
        f"{fast.cost.megabytes:.0f} / {defaults.cost.megabytes:.0f}",
        f"{fast.file_megabytes:.2f} / {defaults.file_megabytes:.2f}",
        f"{fast.psnr:.1f} / {defaults.psnr:.1f}",
    )
    return row


def print_summary(rows: list[Row]) -> None:
    over_defaults = [row.speed_up(row.defaults.cost) for row in rows]
    over_best = [row.speed_up(row.best) for row in rows if row.best]
    over_floor = max(1 / row.speed_up(row.floor) for row in rows)
    size = max(row.fast.file_megabytes / row.defaults.file_megabytes for row in rows)
    psnr = min(row.fast.psnr - row.defaults.psnr for row in rows)
    print_heading("Over these clips", "Measured", "Target")
    print_row("Against Manim's defaults, geometric mean", f"{geometric_mean(over_defaults):.1f}×", "≥ 6×")
    if over_best:
        print_row("Against Manim's best flags, geometric mean", f"{geometric_mean(over_best):.1f}×", "≥ 3×")
    print_row("Against Manim's defaults, worst clip", f"{min(over_defaults):.1f}×", "≥ 4×")
    print_row("Time over the floor's, worst clip", f"{over_floor:.2f}×", "≤ 1.6×")
    print_row("Peak memory, worst clip", f"{max(row.fast.cost.megabytes for row in rows):.0f} MB", "≤ 400 MB")
    print_row("File size over Manim's, worst clip", f"{size:.2f}×", "≤ 1×")
    print_row("PSNR less Manim's, worst clip", f"{psnr:+.1f} dB", "≥ 0 dB")


def print_plain_peers(plain: Cost, quality: str) -> None:
    def show(name: str, cost: Cost) -> None:
        print_row(
            name, f"{cost.seconds:.1f} s", f"{cost.seconds / plain.seconds:.1f}×", f"{cost.megabytes:.0f} MB"
        )

    print_heading("The plain scene", "Time", "Over gd-video's", "Peak memory")
    show("gd-video", plain)
    show("gd-video, ten times as long", cold(*manim_render("plain", quality)[:-1], "PlainTenTimes"))
    for way, name in {"blit": "Matplotlib, blitting", "save": "Matplotlib, `FuncAnimation.save`"}.items():
        show(name, cold(HERE / "matplotlib_peer.py", way, "peer.mp4", *SIZES[quality]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", help=f"any of {', '.join(CLIPS)}; all by default")
    parser.add_argument("-q", "--quality", choices=SIZES, default="h", help="the targets are for h")
    parser.add_argument("--defaults-only", action="store_true", help="leave out Manim's best flags")
    options = parser.parse_args()
    if unknown := set(options.clips) - set(CLIPS):
        parser.error(f"no such clip: {', '.join(sorted(unknown))}")
    _, height, fps = SIZES[options.quality]
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{height}p{fps} on {system}, Python {platform.python_version()}. Pairs are gd-video / Manim.")
    times = "gd-video", "Manim, defaults", "Manim, best flags", "Floor"
    print_heading("Clip", "Length", *times, "Memory, MB", "File, MB", "PSNR, dB")
    rows = {
        clip: compare(clip, options.quality, with_flags=not options.defaults_only)
        for clip in options.clips or CLIPS
    }
    print_summary(list(rows.values()))
    if "plain" in rows:
        print_plain_peers(rows["plain"].fast.cost, options.quality)


if __name__ == "__main__":
    main()
