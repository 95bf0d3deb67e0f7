from gd_core import descend
from gd_core.facts import first_step_within, parabola_of
from gd_scenes.pictures.decay import DecayBoard
from gd_video import LectureScene
from gd_video.picture import sums
from gd_video.stories import require, run_on

NEAR = 0.01
SHOWN = 3


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) rescues the run that overshot."""

    def construct(self) -> None:
        fixed = descend("x^2", start=-10, lr=1.15, steps=10)
        run = descend(fixed.objective, fixed.points[0], fixed.lr, fixed.steps, decay=True)
        parabola = require(self, parabola_of(fixed), run, fixed)
        near = require(self, first_step_within(run, NEAR), run, fixed)
        require(self, parabola.factor < -1 and run.steps > SHOWN, run, fixed)
        board = DecayBoard(run, fixed, SHOWN)
        self.add(board)
        self.title("decay.title", board.notation.definition)
        x, slope, bound = board.notation.position, board.notation.slope, parabola.largest_rate
        wide = board.view.window

        def work_out() -> None:
            line = sums(run, board.step, board.notation)[0]
            self.play(board.fade_out(*board.showing("panel.rate", "panel.sum", "panel.result")), run_time=0.2)
            self.play(board.write("rate", board.rate_sum(), paragraph=True, source="schedule", seconds=0.8))
            self.play(board.write("sum", line.numbers))
            self.play(board.write("result", line.result, indent=52), board.show_stride(0.8))

        rule = board.write("update", f"run1({x}) <- run1({x}) - eta slope({slope})")
        board.settle([rule, board.show_fixed_gauges()])
        with self.beat("decay.runaway", lr=fixed.lr):
            self.wait(0.6)
            run_on(self, board, SHOWN)
        with self.beat("decay.question"):
            self.play(*board.retire_fixed(), board.panel.clear("fixed"))
            self.play(board.start_again())
        with self.beat("decay.schedule"):
            self.play(board.write("update", f"ball({x}) <- ball({x}) - eta_t slope({slope})"))
            self.play(board.write("schedule", "eta_t = eta slash sqrt(t + 1)"), board.show_rates())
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
            self.play(board.look_at(board.frame_runs([run])), board.fade_out("plot.ghost"))
            work_out()
            self.play(board.hop(1.4))
        with self.answer(
            "decay.near", step=near, distance=NEAR, fixed=fixed.points[min(near, fixed.steps), 0]
        ):
            self.play(board.panel.clear("rate", "sum", "result"))
            self.play(board.show_decaying_gauges())
            run_on(self, board, near, seconds=3)
        with self.beat("decay.moral"):
            run_on(self, board, seconds=1.6)
            self.play(board.look_at(wide), board.fade_in("plot.ghost", seconds=1.4), board.to(slope=0.0))
            self.play(*board.name_runs(SHOWN))
