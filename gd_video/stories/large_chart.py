"""A large chart as a mobject, and its lines drawn on."""

from gd_core.pacing import LONGEST_STRETCH, plan_pace
from gd_video.mobject import BoardMobject
from gd_video.picture import large_chart
from gd_video.picture.board import Board
from gd_video.picture.stepping import pace_sign
from gd_video.scene import LectureScene


class LargeChart(large_chart.LargeChart, BoardMobject):
    """A chart that has the main place."""


def draw_on(
    scene: LectureScene,
    chart: LargeChart,
    *beside: Board,
    seconds: float = LONGEST_STRETCH,
    sign: str | None = None,
) -> None:
    """Step to the end, with the boards `beside` the chart. A `sign` is shown however slow the pace."""
    pace = plan_pace((), chart.step, chart.last, chart.dials["chart"], seconds)
    length, last = float(pace.times[-1]), float(chart.last)

    def step(progress: float) -> float:
        return last if progress == 1 else pace.step_at(length * progress)

    if sign := sign or "label.fast_forward" * pace.is_fast_forward:
        scene.play(chart.reveal("hurry", pace_sign(sign, chart.box), seconds=0.2))
    scene.play(*(board.to(length, step=step) for board in (chart, *beside)))
    if sign:
        scene.play(chart.fade_out("hurry", seconds=0.2))
