import numpy as np

from gd_core import descend
from gd_core.best_step import sections_of
from gd_core.frames.text import Maths
from gd_core.problem import Problem
from gd_core.step_parts import adagrad_share, root_sum_square
from gd_video import LectureScene
from gd_video.stories.own import tell
from gd_video.views.best_step import ROWS, CasesBoard

HISTORIES = (0.001, 0.001, 0.003, 0.002), (10.8, 20.9, 31.7, 12.1)
LATEST = 0.1
ROOT = "sqrt(sum slope(g)^2)"
ADAGRAD = f"eta thin display(slope(abs(g)) / {ROOT})"
BEST = "ball(abs(Delta w)) = display(slope(abs(f')) / curve(f''))"


class BestStep(LectureScene):
    """Why Adagrad divides by its gradients: the best step is the slope over the curvature."""

    def construct(self) -> None:
        run = descend("0.25w₁² + 4w₂²", start=(-4, -1), lr=1, steps=1, optimizer="newton")
        sections = sections_of(run)
        if sections is None:  # These numbers tell another story.
            tell(self, Problem((run,)))
            return

        self.add(board := CasesBoard())
        self.title("best_step.title")
        histories = [(*history, LATEST) for history in HISTORIES]
        for case, history in enumerate(histories):
            board.put_history(case, history)

        board.settle([board.write("rule", f"ball(abs(Delta w)) = {ADAGRAD}", 0.4)])
        with self.beat("best_step.puzzle"):
            pass
        with self.beat("best_step.same", gradient=LATEST):
            self.play(board.grow_latest())
        shares = [adagrad_share(history) for history in histories]
        with self.answer("best_step.contrast", first=shares[0], second=shares[1]):
            for case, history in enumerate(histories):
                sum_ = "eta thin display(slope({g}) / {root}) = ball({share:3} thin eta)"
                line = Maths(sum_, g=abs(LATEST), root=root_sum_square(history), share=shares[case])
                self.play(board.write(f"case{case}", line, ROWS[case], source="rule"))
                self.wait(0.5)

        with self.beat("best_step.question"):
            self.play(board.fade_out("bars0", "bars1", *board.showing("panel.")))
            self.play(board.show_bowls(sections, run.objective))
            self.play(board.to(0.8, slope=1.0))
            self.play(*board.label_slopes())
        one, other = sections
        misleads = (abs(one.slope) - abs(other.slope)) * (one.best_step - other.best_step) < 0
        with self.answer("best_step.nearer" if misleads else "best_step.distances"):
            self.play(*board.show_distances())
        with self.beat("best_step.derive"):
            self.play(board.write("rule", "slope(abs(f')) = curve(f'') dot ball(abs(Delta w))", 0.4))
            self.wait(1.6)
            self.play(board.write("rule", BEST))
        with self.beat("best_step.lands"):
            for case, s in enumerate(sections):
                sum_ = "display(slope({g}) / curve({c})) = ball({step})"
                line = Maths(sum_, g=abs(s.slope), c=s.curvature, step=s.best_step)
                self.play(board.write(f"case{case}", line, ROWS[case], source="rule"))
            self.play(board.hop())

        offsets = min(s.best_step for s in sections) * np.array([-1, -0.5, 0.5, 1])
        roots = [root_sum_square(s.slopes(offsets)) for s in sections]
        with self.beat("best_step.sample"):
            self.play(board.clear_bowls())
            self.play(*board.show_samples(offsets))
            for case, s in enumerate(sections):
                slopes = Maths("slope(g : {slopes})", slopes=s.slopes(offsets))
                line = Maths(f"{ROOT} = {{root:3}}, quad curve(f'' = {{c}})", root=roots[case], c=s.curvature)
                self.play(board.write(f"slopes{case}", slopes, ROWS[case] - 0.7))
                self.play(board.write(f"case{case}", line, ROWS[case] + 0.6))
        with self.beat("best_step.ratio", ratio=roots[1] / roots[0]):
            self.play(board.show_ratio(roots[1] / roots[0]))
        with self.beat("best_step.moral"):
            self.play(board.write("rule", f"{BEST} quad arrow.r.squiggly quad {ADAGRAD}"))
