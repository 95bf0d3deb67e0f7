"""What Newton's method gains, what it costs, and where it goes wrong."""

from gd_core.facts.runs import change, first_step_within
from gd_core.frames.newton import Quadratic
from gd_core.trace import Trace
from gd_video.picture import CurveBoard
from gd_video.picture.chart_marks import show_distances_to
from gd_video.picture.lessons.newton import NewtonBoard, show_cost
from gd_video.scene import LectureScene
from gd_video.stories.running import run_on
from gd_video.stories.staging import hand_over
from gd_video.stories.verdict import verdict_caption

NEAR = 0.001
_PARAMETERS = 1000


def race(scene: LectureScene, board: NewtonBoard, plain: Trace) -> CurveBoard:
    """Against plain descent, if both reach the same minimum. Returns the board that is left on show."""
    newton = board.run
    quick, slow = (first_step_within(run, NEAR) for run in (newton, plain))
    if not (
        quick and slow and newton.outcome.limit and abs(newton.points[-1, 0] - plain.points[-1, 0]) < 2 * NEAR
    ):
        return board
    both = CurveBoard([newton.continued(quick), plain.continued(slow)])
    with scene.beat("newton.rival"):
        hand_over(scene, board, both)
        scene.play(show_distances_to(both, newton.outcome.limit, NEAR), both.to(0.4, slope=1.0))
    with scene.answer("newton.race", quick=quick, slow=slow, distance=NEAR):
        run_on(scene, both, seconds=4.4)
    return both


def count_the_cost(scene: LectureScene, board: CurveBoard) -> None:
    with scene.beat("newton.cost", count=_PARAMETERS, square=_PARAMETERS**2):
        scene.play(board.fade_out(*board.showing("chart", "panel.numbers", "readouts")))
        for move in show_cost(board, 3):
            scene.play(move)


def go_astray(scene: LectureScene, old: CurveBoard, run: Trace) -> None:
    """The same rule from a start where the parabola may open downwards."""
    fit = Quadratic.at(run, 0)
    reach = 2.2 * abs(fit.vertex[0] - fit.x)
    board = NewtonBoard(run, (fit.x - 1.1 * reach, fit.x + 1.1 * reach))
    board.turn(bend=1.0, slope=1.0)
    board.settle([board.write("rule", board.rule, 0.5), board.show_numbers(2.6)])
    with scene.beat("newton.cap" if fit.curvature < 0 else "newton.cup", x=fit.x, curvature=fit.curvature):
        hand_over(scene, old, board)
        scene.play(board.show_line())
        scene.play(board.show_vertex())
    uphill = fit.curvature < 0 and change(*run.losses[:2].tolist()) == "up" and run.outcome.is_maximum
    with scene.answer("newton.uphill" if uphill else verdict_caption(board)):
        scene.play(board.hop(1.6))
        run_on(scene, board, seconds=1.4)
