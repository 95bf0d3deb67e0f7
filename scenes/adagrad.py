from gd_core import descend
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.adagrad import first_rate, first_step, mark_fall, own_rates, show_legs, show_rates
from gd_video import LectureScene
from gd_video.picture import STEP_GAUGE
from gd_video.stories import (
    ValleyBoard,
    back_to_start,
    count_steps,
    rejoin,
    require_valley,
    run_on,
    show_plain_descent,
)

ROOT, FADING = "sqrt(sum slope(g)^2)", "run3(sqrt(t + 1))"
RMS = '"rms" = display(sqrt((sum slope(g)^2) / run3(t + 1)))'


def rule(rate: str) -> str:
    return f"ball(w) <- ball(w) - display({rate}) thin slope(g)"


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, scaled by the gradients that it has met."""

    def construct(self) -> None:
        own = descend("x^2 + 100y^2", start=(-10, 3), lr=2, steps=40, optimizer="adagrad")
        plain = descend("x^2 + 100y^2", start=(-10, 3), lr=0.009, steps=40)
        require_valley(self, own, plain, "adagrad")
        self.add(board := ValleyBoard(own, plain))
        self.title("adagrad.title", board.notation.definition)
        (x, y), rates = board.objective.variables, own_rates(own)

        show_plain_descent(self, board, "adagrad.question")
        with self.beat("adagrad.idea"):
            back_to_start(self, board)
            self.play(board.write("rule", rule('eta_t / "rms"')))
            self.play(
                board.write("key_w", Phrase("adagrad.parameter", x=x, y=y), paragraph=True, colour="ball"),
                board.write("key_g", Phrase("adagrad.slope"), colour="slope"),
            )
            self.wait(1.6)
            self.play(
                board.write("decay", f"eta_t = display(eta / {FADING})", paragraph=True, before="key_w"),
                board.write("key_t", Phrase("adagrad.step"), colour="run3"),
            )
            self.wait(1.6)
            self.play(
                board.write("spread", RMS, paragraph=True, before="key_w"),
                board.write("key_sum", Phrase("adagrad.sum")),
            )
            self.wait(1.4)
        with self.beat("adagrad.cancel"):
            self.play(board.write("spread", f'"rms" = display({ROOT} / {FADING})'))
            self.wait(1)
            self.play(board.write("rule", rule(f"(eta slash {FADING}) / ({ROOT} slash {FADING})")))
            self.wait(2)
            self.play(board.panel.clear("decay", "spread", "key_t"))
            self.play(board.write("rule", rule(f"eta / {ROOT}")))

        with self.beat("adagrad.first", x=x, y=y, times=abs(own.gradients[0, 1] / own.gradients[0, 0])):
            self.play(
                board.draw_tangent(), board.write("rate", Maths("eta = {lr}", lr=own.lr), before="key_w")
            )
            self.play(board.label_slope())
            for axis in (0, 1):
                self.play(
                    board.write(f"first{axis}", first_rate(board, axis), paragraph=True, before="key_w")
                )
        with self.answer("adagrad.even"):
            self.play(*(board.write(f"first{axis}", first_step(board, axis)) for axis in (0, 1)))
            self.play(board.show_stride(), board.clear_notes(), board.to(0.4, slope=0.0))
            self.play(board.hop(1.4))
            self.play(*show_legs(board))
        with self.beat("valley.race"):
            self.play(board.clear_notes("panel.first", "panel.key"), board.to(0.4, slope=0.0))
            rejoin(self, board)
            self.play(show_rates(board), board.panel.show_gauges("step", STEP_GAUGE))
            run_on(self, board, seconds=5)
        count_steps(self, board)
        with self.beat("adagrad.slows", x=x, first=rates[0, 0], last=rates[-1, 0]):
            self.play(mark_fall(board))
        self.say("adagrad.moral")
