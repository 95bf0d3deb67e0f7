from gd_core import descend
from gd_core.facts.runs import first_step_within, parabola_of
from gd_core.problem import Problem
from gd_video import LectureScene
from gd_video.picture.arithmetic import sums
from gd_video.picture.lessons.decay import DecayBoard
from gd_video.stories.own import tell
from gd_video.stories.running import run_on
from gd_video.stories.staging import look_at

NEAR = 0.01
SHOWN = 3


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) rescues the run that overshot."""

    def construct(self) -> None:
        fixed = descend("x^2", start=-10, lr=1.15, steps=10)
        run = descend(fixed.objective, fixed.points[0], fixed.lr, fixed.steps, decay=True)
        parabola, near = parabola_of(fixed), first_step_within(run, NEAR)
        if not (parabola and parabola.factor < -1 and near and run.steps > SHOWN):  # Nothing is rescued.
            tell(self, Problem((run, fixed)))
            return
        board = DecayBoard(run, fixed, SHOWN)
        self.add(board)
        self.title("decay.title", board.notation.definition)
        x, slope, bound = board.notation.position, board.notation.slope, parabola.largest_rate
        wide = board.view.window

        def work_out() -> None:
            line = sums(run, board.step, board.notation)[0]
            self.play(board.clear_arithmetic(), board.fade_out(*board.showing("panel.rate")), run_time=0.2)
            self.play(board.write("rate", board.rate_sum(), 2.5, source="schedule", seconds=0.8))
            self.play(board.write("sum", line.numbers, 3.6))
            self.play(board.write("result", line.result, 4.6, indent=52), board.show_stride(0.8))

        board.settle(
            [
                board.write("update", f"run1({x}) <- run1({x}) - eta slope({slope})", 0),
                board.show_fixed_gauges(1.5),
            ]
        )
        with self.beat("decay.runaway", lr=fixed.lr):
            self.wait(0.6)
            run_on(self, board, SHOWN)
        with self.beat("decay.question"):
            self.play(*board.retire_fixed(), board.fade_out(*board.showing("panel.fixed")))
            self.play(board.start_again())
        with self.beat("decay.schedule"):
            self.play(board.write("update", f"ball({x}) <- ball({x}) - eta_t slope({slope})"))
            self.play(board.write("schedule", "eta_t = eta slash sqrt(t + 1)", 1.1), board.show_rates())
        with self.beat("decay.first", x=run.points[1, 0]):
            work_out()
            self.play(board.hop(1.4))
        with self.beat("decay.second", rate=run.rate(1)):
            work_out()
        safe = run.rate(1) < bound
        with self.answer("decay.safe" if safe else "decay.unsafe", rate=run.rate(1), bound=bound):
            self.play(board.hop(1.4))
            self.play(board.show_bound(bound))
        with self.beat("decay.smaller"):
            self.play(look_at(board, board.frame_runs([run])), board.fade_out("plot.ghost"))
            work_out()
            self.play(board.hop(1.4))
        with self.answer(
            "decay.near", step=near, distance=NEAR, fixed=fixed.points[min(near, fixed.steps), 0]
        ):
            self.play(board.clear_arithmetic(), board.fade_out("panel.rate"))
            self.play(board.show_decaying_gauges(2.5))
            run_on(self, board, near, seconds=3)
        with self.beat("decay.moral"):
            run_on(self, board, seconds=1.6)
            self.play(look_at(board, wide), board.fade_in("plot.ghost", seconds=1.4), board.to(slope=0.0))
            self.play(*board.name_runs(SHOWN))
