import numpy as np

from gd_core import descend
from gd_core.frames.text import Maths
from gd_scenes.pictures.best_step import (
    BOWLS,
    CasesBoard,
    adagrad_share,
    root_sum_square,
    sections_of,
    terms_of,
)
from gd_video import LectureScene
from gd_video.stories import require

HISTORIES = (0.001, 0.001, 0.003, 0.002), (10.8, 20.9, 31.7, 12.1)
LATEST = 0.1
ROOT = "sqrt(sum slope(g)^2)"
ADAGRAD = f"ball(abs(Delta w)) = eta thin display(slope(abs(g)) / {ROOT})"
BEST = "ball(abs(Delta w)) = display(slope(abs(f')) / rim(f''))"
FILLED_IN = "eta thin display(slope({g}) / sqrt(slope({first})^2 + dots.c + slope({g})^2))"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, and that is why Adagrad divides by its gradients."""

    def construct(self) -> None:
        run = descend("0.25w₁² + 4w₂²", start=(-4, -1), lr=1, steps=1, optimizer="newton")
        sections = require(self, sections_of(run), run)
        self.add(board := CasesBoard(sections, run))
        self.title("best_step.title")
        with self.beat("best_step.question"):
            self.play(board.to(0.8, slope=1.0))
            self.play(*board.label_slopes())
            self.wait(2.4)
        one, other = sections
        misleads = (abs(one.slope) - abs(other.slope)) * (one.best_step - other.best_step) < 0
        with self.answer("best_step.nearer" if misleads else "best_step.distances"):
            self.play(*board.show_distances())
        with self.beat("best_step.bend", first=one.curvature, second=other.curvature):
            self.play(*board.show_next_slopes())
            self.play(*board.label_curvatures())
        with self.beat("best_step.derive"):
            self.play(board.fade_out("bowl0.next", "bowl1.next"))
            self.play(board.write("rule", "slope(abs(f')) = rim(f'') dot ball(abs(Delta w))"))
            for case, s in enumerate(sections):
                line = Maths("slope({g}) = rim({c}) dot ball({step})", **terms_of(s))
                self.play(board.write_case(case, line, source="rule"))
            self.wait(1.6)
        with self.beat("best_step.lands"):
            solved = "ball({step}) = display(slope({g}) / rim({c}))"
            cases = (board.write_case(i, Maths(solved, **terms_of(s))) for i, s in enumerate(sections))
            self.play(board.write("rule", BEST), *cases)
            self.play(board.hop())

        offsets = min(s.best_step for s in sections) * np.array([-1, -0.5, 0.5, 1])
        roots = [root_sum_square(s.slopes(offsets)) for s in sections]
        with self.beat("best_step.costly"):
            self.play(board.clear_bowls())
            self.wait(1.6)
            self.play(board.close_in(offsets))
        with self.beat("best_step.sample"):
            self.play(*board.show_samples(offsets))
            for case, root in enumerate(roots):
                self.play(board.write_case(case, Maths(f"{ROOT} approx {{root:3}}", root=root)))
        with self.beat("best_step.ratio", ratio=roots[1] / roots[0]):
            self.play(board.show_ratio(roots[1] / roots[0]))
        with self.beat("best_step.moral"):
            self.play(board.fade_out(*BOWLS), board.panel.clear())
            self.play(board.set_side_by_side(BEST, ADAGRAD.replace(ROOT, "rim(sqrt(sum g^2))")))
        self.say("best_step.puzzle")

        histories = [(*history, LATEST) for history in HISTORIES]
        with self.beat("best_step.same", gradient=LATEST):
            self.play(board.fade_out("rules"))
            bars = (board.show_history(case, history) for case, history in enumerate(histories))
            self.play(*bars, board.write("rule", ADAGRAD))
            self.wait(1.4)
            self.play(board.grow_latest())
        shares = [adagrad_share(history) for history in histories]
        with self.answer("best_step.contrast", first=shares[0], second=shares[1]):
            for case, history in enumerate(histories):
                line = Maths(FILLED_IN, g=abs(LATEST), first=abs(history[0]))
                self.play(board.write_case(case, line, source="rule"))
                result = Maths('"" approx ball({share:3} thin eta)', share=shares[case])
                self.play(board.cases[case].write(f"case{case}_result", result))
        self.say("best_step.closing")
