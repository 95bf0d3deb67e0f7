from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.oscillation import ChartBoard, StepBoard, is_trapped
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import cut_to, require

TITLE = "oscillation.title"


class Oscillation(LectureScene):
    """A flat loss is no proof of convergence: steps of twice the distance can trap the ball."""

    def construct(self) -> None:
        mirrored = descend("x^2", start=-3, lr=1, steps=10)
        parabola = require(self, parabola_of(mirrored), mirrored)
        require(self, parabola.factor == -1 and mirrored.steps > 3 and mirrored.points[0, 0] < 0, mirrored)
        run = descend("sqrt(1 + x^2)", start=-7, lr=3, steps=10)
        require(self, parabola.vertex == 0 and is_trapped(run), run)

        tilted = descend(f"{run.objective.text} + 0.2x", run.points[-1], run.lr, run.steps)
        require(self, abs(tilted.losses[-1] - tilted.losses[-2]) > 0.05, run)

        opening, lopsided, closing = ChartBoard(run), ChartBoard(tilted), ChartBoard(run)
        bowl, valley = StepBoard(mirrored, -1.4 * mirrored.points[0, 0]), StepBoard(run, 0.8 * run.lr)
        self.add(opening)
        self.title(TITLE, rate_of(run))
        self.doubt_the_chart(opening)
        self.tilt_the_valley(opening, lopsided)
        self.try_a_parabola(lopsided, bowl)
        self.find_the_trap(bowl, valley)
        self.check_the_slope(valley, closing)

    def doubt_the_chart(self, board: ChartBoard) -> None:
        board.open_on_chart()
        with self.beat("oscillation.question", loss=board.run.losses[-1]):
            self.cue()
            self.play(board.shade_ending())
        with self.beat("oscillation.watch"):
            self.play(board.fade_out("losses.ending"))
            self.play(board.make_room_for_curve())
            self.title(TITLE)
            self.play(board.fade_in("plot"), board.name_valley("oscillation.valley"))
            self.cue()
            self.play(take_steps(board, 4, 3.8))
            self.play(
                board.widen(board.bottom_window),
                board.clear_notes(),
                board.fade_in("plot.lowest", "losses.lowest"),
            )
        with self.beat("oscillation.never"):
            self.play(take_steps(board, board.last, 3.4), board.name_swing(Term("oscillation.term")))

    def tilt_the_valley(self, old: ChartBoard, board: ChartBoard) -> None:
        board.turn(plot=old.bottom_window)
        with self.beat("oscillation.lopsided"):
            cut_to(self, old, board, TITLE)
            self.play(take_steps(board, board.last, 4.4), board.name_valley("oscillation.tilted"))

    def try_a_parabola(self, old: ChartBoard, board: StepBoard) -> None:
        lr, start, slope = board.run.lr, board.run.points[0, 0], board.run.gradients[0, 0]
        with self.beat("oscillation.where", lr=lr, distance=-start, slope=-slope):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.play(board.to(1.4, ruled=0.5))
            self.cue()
            self.play(board.draw_tangent(), board.to(1.2, rows=2.0))
        with self.beat("oscillation.twice", length=-lr * slope):
            self.play(board.show_stride(1.2), board.to(1.2, rows=3.0))
            self.play(board.to(1.2, ruled=1.0, rows=5.0), board.aim(1.2))
            self.wait(1.0)
            self.cue()
            self.play(board.fade_out("plot.ruler"))
            self.play(take_steps(board, 2, 2.8))
            self.play(board.mark_slope(-start))
        with self.beat("oscillation.edge"):
            self.play(board.clear_notes("plot.trail0"))
            board.turn(step=0.0)
            self.play(board.aim(), board.fade_in("plot.ruler"))
            self.play(board.to(1.2, rate=0.8 * lr))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.6, rate=1.2 * lr))
        with self.beat("oscillation.fluke"):
            self.play(board.to(2.0, rate=lr))

    def find_the_trap(self, old: StepBoard, board: StepBoard) -> None:
        lr = board.run.lr
        board.start_in_the_valley()
        with self.beat("oscillation.far", lr=lr):
            cut_to(self, old, board, TITLE, Phrase("oscillation.valley"), board.notation.definition)
            self.play(board.mark_slope(-board.reach / 2), board.to(2.0, start=-board.reach))
            self.play(board.mark_slope(-board.reach))
            self.wait(0.8)
            self.cue()
            self.play(board.clear_notes())
            self.play(board.aim(1.4), board.to(1.4, ruled=1.0, rows=5.0))
            self.wait(1.0)
        with self.beat("oscillation.near"):
            self.play(board.fade_out("plot.ruler"))
            self.play(board.hop(1.2))
            self.play(board.widen(board.window_for(0.55)))
            self.play(board.aim(1.2), board.fade_in("plot.ruler"))
            self.wait(1.0)
        with self.beat("oscillation.trap"):
            self.play(board.fade_out("plot.ruler"))
            self.play(take_steps(board, 6, 3.6), board.fade_in("plot.trail0"))
            self.play(board.aim(), board.fade_in("plot.ruler"))
        with self.beat("oscillation.range", higher=board.higher, lower=board.lower):
            self.play(board.fade_out("plot.trail0"), board.widen(board.window_for(0.75), 0.8))
            self.play(board.follow_the_trap(board.higher, 1.8))
            self.wait(0.6)
            self.cue()
            self.play(board.follow_the_trap(board.lower, 2.2))

    def check_the_slope(self, old: StepBoard, board: ChartBoard) -> None:
        board.open_on_both_charts()
        with self.beat("oscillation.check"):
            cut_to(self, old, board, TITLE)
            self.play(take_steps(board, 2, 1.8))
            self.play(board.widen(board.bottom_window))
        with self.beat("oscillation.slopes"):
            self.play(take_steps(board, board.last, 4.0))
        with self.beat("oscillation.cure", calm=board.calm.lr, step=board.last):
            self.title(TITLE, board.notation.definition)
            self.play(*board.lower_the_rate())
            self.play(board.hop(1.4))
            self.cue()
            self.play(take_steps(board, board.last, 3.0))
        with self.beat("oscillation.moral"):
            self.play(board.fade_out("plot"))
            for move in board.spread_charts():
                self.play(move)
            self.play(board.frame_moral(Phrase("oscillation.result")))
