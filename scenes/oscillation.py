from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.oscillation import ChartBoard, StepBoard, is_trapped, rate_limit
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

        opening, closing = ChartBoard(run), ChartBoard(run)
        bowl, valley = StepBoard(mirrored, -1.4 * mirrored.points[0, 0]), StepBoard(run, 0.8 * run.lr)
        self.add(opening)
        self.title(TITLE, rate_of(run))
        self.doubt_the_chart(opening)
        self.try_a_parabola(opening, bowl)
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
        with self.beat("oscillation.starts"):
            self.play(board.clear_notes("plot.slope0"), board.fade_in("plot.others", "losses.others"))
            self.wait(0.6)
            self.play(take_steps(board, board.last, 4.6, "others"))

    def try_a_parabola(self, old: ChartBoard, board: StepBoard) -> None:
        lr, start, slope = board.run.lr, board.run.points[0, 0], board.run.gradients[0, 0]
        board.open_on_the_curve()
        with self.beat("oscillation.where", lr=lr, distance=-start, slope=-slope):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.play(board.to(1.2, ruled=0.5))
            self.play(board.draw_tangent(), board.to(1.2, terms=3.0))
        with self.beat("oscillation.twice", length=-lr * slope):
            self.play(board.show_stride(1.2), board.to(1.2, terms=4.0))
            self.play(board.to(1.0, ruled=1.0), board.aim(1.0))
            self.play(board.fade_out("plot.ruler"))
            self.play(take_steps(board, 2, 2.2))
            self.wait(0.3)
            board.turn(step=0.0)
            self.play(board.aim(), board.fade_in("plot.ruler"))
        with self.beat("oscillation.graph"):
            self.play(board.make_room_for_graph())
            self.play(board.fade_in("graph"), board.to(0.8, start=0.1 * start))
            for move in board.trace_out(-start):
                self.play(move)
        with self.beat("oscillation.edge"):
            self.play(board.to(1.4, rate=0.8 * lr), board.fade_in("graph.nearer"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.8, rate=1.2 * lr), board.fade_in("graph.further"))
        with self.beat("oscillation.fluke", lr=old.run.lr):
            self.play(board.to(2.0, rate=lr))

    def find_the_trap(self, old: StepBoard, board: StepBoard) -> None:
        lr = board.run.lr
        board.open_in_the_valley()
        with self.beat("oscillation.far", lr=lr):
            cut_to(self, old, board, TITLE, Phrase("oscillation.valley"), board.notation.definition)
            for move in board.trace_out(board.reach):
                self.play(move)
            self.cue()
            self.play(board.to(1.2, ruled=1.0))
        with self.beat("oscillation.near", lr=lr):
            self.play(board.fade_out("plot.ruler"))
            self.play(board.hop(1.4))
            self.play(board.aim(1.2), board.fade_in("plot.ruler"))
            self.wait(0.8)
        with self.beat("oscillation.trap"):
            self.play(board.fade_out("plot.ruler"))
            self.play(take_steps(board, 6, 3.6))
            self.play(board.aim(), board.fade_in("plot.ruler", "graph.crossing"))
        with self.beat("oscillation.range", lower=board.lower, limit=rate_limit(board.run)):
            board.turn(step=AIMED)
            self.play(board.follow_the_trap(board.lower, 2.4))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.4, rate=rate_limit(board.run)))

    def check_the_slope(self, old: StepBoard, board: ChartBoard) -> None:
        board.open_on_both_charts()
        with self.beat("oscillation.check"):
            cut_to(self, old, board, TITLE)
            self.play(take_steps(board, 2, 1.8))
        with self.beat("oscillation.slopes"):
            self.play(take_steps(board, board.last, 3.4))
        with self.beat("oscillation.cure", calm=board.calm.lr, limit=rate_limit(board.run)):
            self.title(TITLE, board.notation.definition)
            self.play(*board.lower_the_rate())
            self.play(take_steps(board, board.last, 3.6))
        with self.beat("oscillation.moral"):
            self.play(board.make_room_for_moral())
            self.play(board.frame_moral(Phrase("oscillation.result")))
