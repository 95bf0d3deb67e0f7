from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.oscillation import ChartBoard, GraphBoard, is_trapped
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

        opening, straight = ChartBoard(run), GraphBoard(mirrored, reach=-1.4 * mirrored.points[0, 0])
        bent, closing = GraphBoard(run, reach=0.8 * run.lr), ChartBoard(run)
        self.add(opening)
        self.title(TITLE, rate_of(run))
        self.doubt_the_chart(opening)
        self.try_a_parabola(opening, straight, parabola)
        self.find_the_trap(straight, bent)
        self.check_the_slope(bent, closing)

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
            self.cue()
            self.play(take_steps(board, 4, 4.4))
            self.play(board.widen(board.bottom_window), board.fade_in("plot.lowest", "losses.lowest"))
        with self.beat("oscillation.never"):
            self.play(take_steps(board, board.last, 4.2))
            self.play(board.name_swing(Term("oscillation.term")))

    def try_a_parabola(self, old: ChartBoard, board: GraphBoard, parabola: Parabola) -> None:
        lr, start, slope = board.run.lr, board.run.points[0, 0], board.run.gradients[0, 0]
        with self.beat("oscillation.twice", lr=lr, distance=-start, slope=slope, length=-lr * slope):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.play(board.to(1.6, ruled=1.0))
            self.cue()
            self.play(board.label_slope())
            self.play(board.show_stride(1.4), board.name_step())
            self.wait(0.8)
            self.cue()
            self.play(board.to(0.2, named=0.0))
            self.play(board.hop(1.4))
            self.play(board.label_mirror())
            self.play(board.hop(2.0))
            self.play(board.to(0.4, named=1.0))
            self.cue()
            self.play(board.name_factor(parabola))
            self.wait(1.0)
        with self.beat("oscillation.graph"):
            self.play(board.clear_notes("plot.trail0"), board.to(0.4, named=0.0))
            board.turn(step=0.0)
            self.play(board.make_room_for_graph())
            self.play(board.fade_in("graph"), board.aim())
            self.play(board.move_start(0.1, 0.8))
            self.play(board.move_start(0.85, 2.6, tracing=True))
            self.cue()
            self.play(board.draw_twice())
        with self.beat("oscillation.edge"):
            self.play(board.move_start(0.65, 0.6))
            self.play(board.to(1.6, rate=0.8 * lr), board.fade_in("graph.nearer"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.2, rate=1.2 * lr), board.fade_in("graph.further"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.4, rate=lr))
            self.wait(0.8)

    def find_the_trap(self, old: GraphBoard, board: GraphBoard) -> None:
        board.start_from_afar()
        with self.beat("oscillation.straight"):
            cut_to(self, old, board, TITLE, board.notation.definition)
            self.play(board.compare_sides())
            self.wait(1.0)
        with self.beat("oscillation.bends"):
            self.play(board.clear_notes())
            for moves in board.return_to_graph():
                self.play(*moves)
            self.play(board.move_start(1, 3.2, tracing=True))
            self.play(board.mark_crossing())
        with self.beat("oscillation.trap"):
            self.play(board.move_start(0.7, 1.2), board.make_room_for_distances())
            self.play(board.follow_distance("far"))
            self.wait(1.0)
            self.cue()
            self.play(board.move_start(0.16, 2.0))
            self.play(board.follow_distance("near"))
        with self.beat("oscillation.crossing"):
            self.play(take_steps(board, 6, 4.8))
            self.play(board.aim())
        with self.beat("oscillation.range", limit=board.limit):
            self.play(board.fade_out("distances", "graph.crossing"))
            self.play(board.restore_graph())
            self.play(board.follow_crossing(4 / 3 * board.run.lr, 2.2))
            self.wait(0.6)
            self.cue()
            self.play(board.follow_crossing(board.limit, 3.6))

    def check_the_slope(self, old: GraphBoard, board: ChartBoard) -> None:
        board.start_with_others()
        with self.beat("oscillation.starts"):
            cut_to(self, old, board, TITLE)
            self.play(take_steps(board, board.last, 4.2, "others"))
            self.cue()
            self.play(board.name_dip())
            self.wait(1.0)
        with self.beat("oscillation.slopes"):
            self.play(board.fade_out("plot.others", "losses.others", "losses.dip"))
            for moves in board.make_room_for_slopes():
                self.play(*moves)
            self.cue()
            self.play(take_steps(board, board.last, 4.0))
        with self.beat("oscillation.cure", calm=board.calm.lr, step=board.last):
            self.title(TITLE, board.notation.definition)
            self.play(*board.lower_the_rate())
            self.play(board.hop(1.4))
            self.cue()
            self.play(take_steps(board, board.last, 3.6))
        with self.beat("oscillation.moral"):
            self.play(board.fade_out("plot"))
            for move in board.spread_charts():
                self.play(move)
            self.play(board.frame_moral(Phrase("oscillation.result")))
