from gd_core import descend
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.momentum import CARRIED, FRESH, MomentumBoard, Pushes
from gd_video import LectureScene
from gd_video.stories import (
    VALLEY_NEAR,
    back_to_start,
    count_steps,
    rejoin,
    require_valley,
    run_on,
    show_plain_descent,
)


class Momentum(LectureScene):
    """Keep part of the last step: in a thin valley the zigzag cancels and the progress adds up."""

    def construct(self) -> None:
        heavy = descend("x^2 + 20y^2", start=(-10, 3), lr=0.047, steps=50, optimizer="momentum", beta=0.5)
        plain = descend("x^2 + 20y^2", start=(-10, 3), lr=0.047, steps=50)
        require_valley(self, heavy, plain, "momentum")
        self.add(board := MomentumBoard(heavy, plain))
        self.title("momentum.title", board.notation.definition)
        at, beta = f"ball({board.notation.position})", heavy.workings(0)[0].values["beta"]
        velocity = f'ball(v) <- {CARRIED}(beta v) {FRESH}("" - eta {board.notation.slope})'

        board.settle([board.frame_steps(4)])
        show_plain_descent(self, board, "valley.question")
        with self.beat("momentum.rule", beta=beta):
            back_to_start(self, board)
            self.play(board.write("rule", velocity))
            self.play(board.write("move", f"{at} <- {at} + ball(v)"))
            self.play(board.write("rate", Maths("eta = {lr}, quad beta = {beta}", lr=heavy.lr, beta=beta)))
        with self.beat("momentum.first"):
            self.play(board.hop(1.4))
            self.play(board.label_velocity())
        with self.beat("momentum.parts"):
            self.play(board.draw_carried())
            self.play(board.label_carried())
            self.wait(1)
            self.play(board.draw_fresh())
            self.play(board.label_fresh())
        with self.answer("momentum.cancel" if Pushes.at(heavy, 1).agree == (True, False) else "momentum.sum"):
            self.play(board.write_sum())
            self.play(board.show_stride(), board.fade_out("plot.note_velocity"))
            self.play(board.hop(1.4))
        with self.beat("momentum.again"):
            for _ in range(2):
                self.play(board.clear_notes("plot.pushes", "panel.sum"), run_time=0.2)
                self.play(board.draw_carried(0.5))
                self.play(board.draw_fresh(0.9))
                self.play(board.hop(1.2))

        with self.beat("valley.race"):
            self.play(board.fade_out("plot.pushes", *board.showing("panel.")))
            rejoin(self, board)
            chart = board.show_distances_to(plain.outcome.limit or (), VALLEY_NEAR, Phrase("momentum.chart"))
            self.play(board.fade_in("readouts"), chart, board.draw_tangent())
            run_on(self, board, seconds=4.4)
        with self.beat("momentum.moral" if count_steps(self, board) else "momentum.no_help"):
            self.play(board.write("velocity", velocity))
