from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.oscillation import ChartBoard, StepBoard, is_trapped
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import cut_to, require

TITLE = "oscillation.title"
# The rate at which the valley's trap reaches the minimum.
LEAST = 2


class Oscillation(LectureScene):
    """A flat loss is no proof of convergence: the ball can be trapped, hopping from wall to wall."""

    def construct(self) -> None:
        mirrored = descend("x^2", start=-3, lr=1, steps=10)
        parabola = require(self, parabola_of(mirrored), mirrored)
        require(self, parabola.factor == -1 and mirrored.points[0, 0] == -3, mirrored)
        run = descend("sqrt(1 + x^2)", start=-7, lr=3, steps=10)
        require(self, parabola.vertex == 0 and is_trapped(run), run)

        opening, board, closing = ChartBoard(run), StepBoard(mirrored, run), ChartBoard(run)
        self.add(opening)
        self.title(TITLE, rate_of(run))
        self.doubt_the_chart(opening)
        self.try_a_parabola(opening, board)
        self.find_the_trap(board)
        self.test_the_chart(board, closing)

    def doubt_the_chart(self, board: ChartBoard) -> None:
        board.open_on_chart()
        with self.beat("oscillation.question", loss=board.run.losses[-1]):
            self.cue()
            self.play(board.shade_ending())
        with self.beat("oscillation.watch"):
            self.play(board.fade_out("losses.ending"))
            self.play(board.make_room_for_curve())
            self.title(TITLE)
            self.play(board.fade_in("plot"))
            self.play(take_steps(board, 3, 2.6))
            self.cue()
            self.play(board.widen(board.bottom_window), board.fade_in("plot.lowest", "losses.lowest"))
            self.play(take_steps(board, board.last, 3.6), board.name_swing(Term("oscillation.term")))
        with self.beat("oscillation.starts"):
            self.play(board.clear_notes(*board.layers_of(0)))
            self.play(board.fade_in("plot.others", "losses.others"))
            self.cue()
            self.play(take_steps(board, board.last, 4.6, "others"))

    def try_a_parabola(self, old: ChartBoard, board: StepBoard) -> None:
        lr, start, slope = board.run.lr, board.run.points[0, 0], board.run.gradients[0, 0]
        with self.beat("oscillation.where", lr=lr, start=start, slope=slope):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.cue()
            self.play(board.draw_tangent(), board.name_start())
            self.play(board.label_slope())
        with self.beat("oscillation.mirror", length=-lr * slope):
            self.play(board.clear_notes(), board.aim(1.6))
            self.play(board.fade_in("plot.width", "plot.lengths"))
            self.cue()
            self.play(board.step_to(4 + AIMED, 4.4))
        with self.beat("oscillation.fluke"):
            board.turn(step=AIMED)
            self.play(board.to(1.4, rate=0.85 * lr))
            self.play(board.keep_landing("nearer"))
            self.cue()
            self.play(board.to(2.0, rate=1.15 * lr))
            self.play(board.keep_landing("further"))
            self.cue()
            self.play(board.to(1.2, rate=lr))

    def find_the_trap(self, board: StepBoard) -> None:
        lr, step = board.valley.lr, (*board.layers_of(0), "plot.lengths", "plot.rate")
        with self.beat("oscillation.bends"):
            self.play(board.fade_out("plot"), board.clear_notes("plot.width", *step))
            board.back_to_the_valley()
            self.title(TITLE, Phrase("oscillation.valley"))
            self.play(board.fade_in("plot", "plot.parabola"))
            self.play(board.to(1.8, bent=1.0))
            self.title(TITLE, Phrase("oscillation.valley"), board.valley_definition)
            self.cue()
            self.play(board.fade_in("graph", *step))
            self.play(board.to(3.6, start=-board.edge, drawn=board.edge))
        with self.beat("oscillation.far"):
            self.play(board.fade_out("plot.parabola"), board.to(1.0, start=-board.far))
            self.play(board.fade_in("plot.width", "graph.twice"))
            self.cue()
            self.play(*board.shade_gap("nearer"))
        with self.beat("oscillation.near"):
            self.play(board.to(3.2, start=-board.near, plot=board.close_window))
            self.cue()
            self.play(*board.shade_gap("further"))
        with self.beat("oscillation.trap"):
            self.play(board.step_to(4 + AIMED, 5.2))
            self.cue()
            self.play(board.fade_in("graph.crossing"))
        with self.beat("oscillation.range", higher=lr + 1):
            board.turn(step=AIMED, start=float(board.read().runs[0].points[4, 0]))
            self.play(board.fade_out("graph.way_nearer", "graph.way_further"))
            self.play(board.follow_the_trap(lr + 1, 2.8))
        with self.beat("oscillation.halve", half=lr / 2, least=LEAST):
            self.play(board.follow_the_trap(LEAST, 3.6))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.2, rate=lr / 2, start=-board.near))

    def test_the_chart(self, old: StepBoard, board: ChartBoard) -> None:
        board.open_at_the_end()
        with self.beat("oscillation.test", half=board.calm.lr):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.play(board.widen(board.bottom_window))
            self.cue()
            self.play(*board.halve_the_rate(), board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.cut_the_hop())
            self.play(take_steps(board, 1, 1.2))
            self.play(board.name_drop())
        with self.beat("oscillation.moral"):
            self.play(take_steps(board, board.last, 1.6), board.name_stretch("swings", 0.6))
            self.play(board.fade_out("plot"))
            self.play(board.chart_alone())
            self.cue()
            self.play(board.mark_change(2))
            self.play(board.to(1.8, later=board.last))
            self.play(board.name_stretch("same", 2.55))
