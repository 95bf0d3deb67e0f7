from gd_core import descend
from gd_core.frames.text import Maths
from gd_core.valleys import Valley, best_rate
from gd_scenes.pictures.condition import PERCENT, SHOWN, NarrowBoard
from gd_video import LectureScene
from gd_video.stories import require, run_on


class Condition(LectureScene):
    """In a narrow valley the steep direction caps the learning rate, so the gentle one crawls."""

    def construct(self) -> None:
        run = descend("(x^2 + 10y^2)/2", start=(-10, 3), lr=0.18, steps=9)
        valley = require(self, Valley.of(run), run)
        x, y = abs(run.points[0])
        narrow = valley.along == 1 and 8 <= valley.across <= 30 and 2 * y < x < 5 * y
        zigzags = run.is_plain and run.steps >= SHOWN and 1.5 < run.lr * valley.across < 2
        require(self, narrow and zigzags, run)
        self.add(board := NarrowBoard(run, valley))
        self.state(valley.across)

        self.split_in_two(board)
        self.tune_the_rate(board)
        self.reshape_the_valley(board)

    def state(self, across: float | Maths) -> None:
        self.title("condition.title", Maths("f(x, y) = 1/2 (x^2 + {c} y^2)", c=across))

    def split_in_two(self, board: NarrowBoard) -> None:
        valley, lr = board.valley, board.run.lr
        board.settle([board.name_minimum()])
        with self.beat("condition.valley"):
            self.cue()
            self.cue()
            self.play(board.to(2.6, beeline=1.0))
        with self.beat("condition.zigzag"):
            self.play(board.draw_tangent(), board.fade_out("plot.directions"))
            self.play(board.hop(1.4))
            self.cue()
            run_on(self, board, seconds=3.4)
        with self.beat("condition.across", curvature=valley.across):
            self.play(
                board.clear_notes("plot.beeline"), board.to(1.2, step=0.0, slope=0.0), board.move_aside()
            )
            self.play(board.fade_in("across", "across_words", "plot.across"), board.to(2.6, across_cut=1.0))
        with self.beat("condition.along", curvature=valley.along):
            self.play(board.fade_in("along", "along_words", "plot.along"), board.to(3.0, along_cut=1.0))
        with self.beat("condition.shared"):
            balls = [f"{name}.{part}" for name in ("along", "across") for part in ("ball", "trail")]
            self.play(board.fade_in(*balls, "plot.shadows"), board.draw_tangent(), *board.write_slopes())
            for _ in range(2):
                self.cue()
                self.play(board.hop(2.2))
        with self.beat("condition.factor", gentle=1 - lr * valley.along, steep=1 - lr * valley.across):
            self.play(board.fade_in("along_words.factor", "across_words.factor"))
            while board.step < SHOWN:
                self.play(board.hop(1.4))
                self.cue()

    def tune_the_rate(self, board: NarrowBoard) -> None:
        across, lr, limit = board.valley.across, board.run.lr, board.valley.loss.largest_rate
        over, low, high, best = 1.05 * limit, limit / 4, 0.98 * limit, best_rate(board.valley.loss)
        with self.beat("condition.question"):
            guides = "plot.shadows", "plot.along", "plot.across", "along_words.slope", "across_words.slope"
            self.play(board.to(0.6, slope=0.0), board.fade_out(*guides))
            self.play(board.show_rest(2.0))
        with self.answer("condition.cap", curvature=across, limit=limit, lr=over):
            self.play(board.fade_out("plot.rest", "along.rest"), board.sweep(board.opening_at, lr, over, 3.4))
            self.play(board.mark_limit())
        with self.beat("condition.lower", percent=100 * limit):
            self.play(board.sweep(board.opening_at, over, 0.95 * limit, 1.2))
            self.play(board.mark_gain(100 * limit))
            self.cue()
            self.play(board.sweep(board.opening_at, 0.95 * limit, low, 3.6))
        steps = board.arriving(best).steps
        with self.beat("condition.best", percent=PERCENT, lr=best, steps=steps):
            self.play(board.show_sections(0), board.replay(board.arriving(low), 1.2, SHOWN))
            self.play(board.chart_rates(low, high))
            self.play(board.sweep(board.arriving, low, high, 4.4), board.to(4.4, rates_traced=1.0))
            self.cue()
            self.play(board.fade_in("rates.sides"))
            self.cue()
            self.play(board.sweep(board.arriving, high, best, 1.4))
            self.play(board.mark_count("rates", (best, steps), (-20, 52), 1))

    def reshape_the_valley(self, board: NarrowBoard) -> None:
        ratio = board.valley.loss.condition_number
        larger = 10 * ratio
        here, round_bowl, narrower = (board.tuned(each) for each in (ratio, 1, larger))
        with self.beat("condition.ratio", ratio=ratio, steep=board.valley.across, gentle=board.valley.along):
            self.play(board.fade_out("rates"))
            self.play(board.show_sections(), board.name_ratio(), board.replay(here, 3.4))
        with self.beat("condition.round"):
            self.play(board.fade_out("across_words.limit", "along_words.gain"))
            self.state(Maths("kappa"))
            self.play(board.sweep(board.tuned, ratio, 1, 4))
        with self.beat("condition.narrower", ratio=larger, lr=narrower.lr, steps=narrower.steps):
            self.play(board.sweep(lambda power: board.tuned(larger**power), 0, 1, 5))
        counts = {"ratio": ratio, "steps": here.steps, "larger": larger, "more": narrower.steps}
        with self.beat("condition.growth", **counts):
            self.play(board.show_sections(0))
            self.play(board.chart_ratios(larger))
            self.play(board.mark_count("ratios", (larger, narrower.steps), (-26, 0), 1))
            self.play(board.sweep(board.tuned, larger, 1, 3.4), board.to(3.4, ratios_traced=1.0))
            self.play(board.mark_count("ratios", (1, round_bowl.steps), (36, 6)))
            self.play(board.sweep(board.tuned, 1, ratio, 1))
            self.play(board.mark_count("ratios", (ratio, here.steps), (30, 18)))
        with self.beat("condition.moral"):
            self.state(board.valley.across)
            self.play(board.fade_out("ratios"))
            marks = board.fade_in("across_words.limit", "along_words.gain")
            self.play(board.show_sections(), marks, board.replay(here, 4))
