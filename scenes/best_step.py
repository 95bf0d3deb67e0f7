from gd_core.frames.text import Maths, Phrase, Term
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import OWN, STEPS, Contrast, PartsBoard
from gd_video import LectureScene
from gd_video.stories import require

PRODUCT = "slope(abs(g)) = rim(f'') dot d"
BEST = "slope(abs(g)) slash rim(f'')"
PLAIN = "ball(eta) thin slope(abs(g))"
ADAGRAD = f"{OWN.colour}(eta) thin slope(abs(g)) slash slope(sqrt(s))"
ROOT = "slope(sqrt(s)) = sqrt((rim(f'') d_1)^2 + (rim(f'') d_2)^2 + (rim(f'') d_3)^2)"
FACTORED = "slope(sqrt(s)) = rim(f'') dot sqrt(d_1^2 + d_2^2 + d_3^2)"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad's root only roughly imitates."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.4, lr=3)
        require(self, contrast.holds, contrast.adagrad())
        self.add(board := PartsBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.compare_steps(board)
        self.test_the_root(board, contrast)

    def find_the_best_step(self, board: PartsBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.opening"):
            self.play(board.show_claim("plain"), board.to(2, away=0.9))
            self.cue()
            self.play(board.show_claim("adagrad"), board.to(2, away=0.5))
        with self.beat("best_step.further"):
            self.play(board.fade_out("claims"), board.show_distance(0))
            self.cue()
            self.play(board.to(2.6, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.place_parts(862))
            self.play(board.fade_in("part1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=far, steep=near):
            self.play(board.fade_out("part1.unseen"))
            self.play(board.to(2.4, drawn=1.0), board.fade_in("part1.axes", "definition"))
            self.play(board.show_distance(1))
        with self.beat("best_step.curvatures", gentle=contrast.valley.along, steep=contrast.valley.across):
            self.play(board.place_parts(450), board.to(1.2, away=0.0))
            self.play(board.fade_in("slopes0", "slopes1"))
            self.play(board.to(3.2, away=1.0))
            self.cue()
            self.play(board.fade_out("part0", "part1"))
            self.play(board.enlarge_slopes())
            self.play(*board.show_stairs())
        with self.beat("best_step.derive"):
            self.play(board.to(2.8, climbed=1.0))
            self.play(*board.work_out("slope({g}) = rim({c}) times {d}"), board.state(PRODUCT))
            self.wait(1)
        with self.beat("best_step.lands"):
            self.play(board.fade_out("slopes0.working", "slopes1.working", "product"))
            self.play(
                board.box_rule(Maths(f"d = {BEST}")), *board.work_out("slope({g}) slash rim({c}) = {d}")
            )
            self.wait(2)
            self.cue()
            self.play(board.fade_out("slopes0", "slopes1"))
            board.settle([board.place_parts(750)])
            self.play(board.fade_in("part0", "part1"))
            self.play(board.to(2.4, hop=1.0))

    def compare_steps(self, board: PartsBoard) -> None:
        with self.beat("best_step.both"):
            self.play(board.fade_out("part0", "part1", "result"))
            self.play(board.fade_in("plot", "table"))
            self.play(*board.show_step("best", BEST))
        with self.beat("best_step.plain"):
            self.play(*board.show_step("plain", PLAIN))
            self.cue()
            self.play(board.show_aim())
        with self.beat("best_step.diagonal"):
            self.play(board.fade_out("plot.aim"), board.fade_in("plot.plain", "table.plain", opacity=0.25))
            self.play(*board.show_step("adagrad", ADAGRAD))
            self.wait(1.2)

    def test_the_root(self, board: PartsBoard, contrast: Contrast) -> None:
        (far, near), ratio = contrast.start, contrast.valley.across / contrast.valley.along
        with self.beat("best_step.imitate"):
            self.play(board.fade_out("plot.plain", "table.plain", "plot.best", "plot.adagrad"))
            self.play(board.run_on())
        with self.beat("best_step.factor", steps=STEPS):
            self.play(board.fade_out("table"))
            self.play(board.show_distances(), board.write("root", ROOT))
            self.wait(1)
            self.cue()
            self.play(board.write("root", FACTORED, seconds=1.4))
            self.play(board.show_rectangles())
            self.wait(1)
        with self.beat("best_step.equal", ratio=ratio):
            self.play(board.fade_out("plot.distances"), board.make_room_above(), *board.show_ratios())
            self.play(board.to(3.4, start=float(far)))
            self.wait(1)
        with self.beat("best_step.unequal", ratio=contrast.ratio_of_roots):
            self.play(board.to(3.6, start=float(near)))
            self.cue()
            self.cue()
            self.play(board.name_rule(Term("best_step.term")))
            self.wait(1)
        with self.beat("best_step.two_reasons", slope=contrast.slopes[1]):
            self.play(board.fade_out("plot", "roots"), board.panel.clear("root"))
            board.turn(hop=0.0)
            best = Maths(f"{{name}} = {BEST}", name=Phrase("best_step.on_a_parabola"))
            self.play(board.fade_in("part0", "part1"), board.box_rule(best))
            self.play(board.match_slopes())
            self.play(board.advise(0), board.to(1.6, hop=1.0))
            self.cue()
            self.play(board.advise(1))
            self.wait(1.2)
