from gd_core.frames.text import Maths, Phrase, Term
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import OWN, Contrast, PartsBoard
from gd_video import LectureScene
from gd_video.stories import require

PRODUCT = "slope(abs(g)) = rim(f'') dot d"
BEST = "slope(abs(g)) slash rim(f'')"
QUOTIENT = "slope({g}) slash rim({c}) = {d}"
RATE = "1 slash rim(f'')"
PLAIN = "ball(eta)"
ADAGRAD = f"{OWN.colour}(eta) slash slope(sqrt(s))"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad's root only roughly imitates."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.4, lr=3)
        require(self, contrast.holds, contrast.adagrad)
        self.add(board := PartsBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.compare_steps(board)
        self.test_the_root(board, contrast)

    def find_the_best_step(self, board: PartsBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.further"):
            self.play(board.show_distance(0, 1.8))
            self.cue()
            self.play(board.leave_ghost(), board.to(3, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.fade_out("part0.ghost"), board.place_parts(862))
            self.play(board.fade_in("part1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=far, steep=near):
            self.play(board.fade_out("part1.unseen"))
            self.play(board.to(2.4, drawn=1.0), board.fade_in("part1.axes", "definition"))
            self.play(board.show_distance(1, 1.2))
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
            self.play(board.box_rule(Maths(f"d = {BEST}")), *board.work_out(QUOTIENT))
            self.wait(2)
            self.cue()
            self.play(board.fade_out("slopes0", "slopes1"))
            board.settle([board.place_parts(750)])
            self.play(board.fade_in("part0", "part1"))
            self.play(board.to(2.4, hop=1.0))
        with self.beat("best_step.rate", x=1 / contrast.valley.along, y=1 / contrast.valley.across):
            self.play(board.fade_out("result"))
            self.play(board.box_rule(Maths(f"{{name}} = {RATE}", name=Phrase("best_step.best_rate"))))
            self.cue()
            self.play(*board.beside_parts(0, [Term("best_step.own_rate")] * 2))
            rates = [Maths("1 slash rim({c}) = {rate}", c=c, rate=1 / c) for c in contrast.curvatures]
            self.play(*board.beside_parts(1, rates))
            board.turn(hop=0.0)
            self.play(board.to(2, hop=1.0))

    def compare_steps(self, board: PartsBoard) -> None:
        with self.beat("best_step.both"):
            self.play(board.fade_out("part0", "part1", "result"))
            self.play(board.fade_in("plot", "table"))
            self.play(*board.show_step("best", RATE))
        with self.beat("best_step.plain"):
            self.play(*board.show_step("plain", PLAIN))
            self.cue()
            self.play(board.show_aim())
        with self.beat("best_step.diagonal"):
            self.play(board.fade_out("plot.aim"))
            self.play(*board.show_step("adagrad", ADAGRAD))
            self.wait(0.6)

    def test_the_root(self, board: PartsBoard, contrast: Contrast) -> None:
        far, near = contrast.start
        with self.beat("best_step.equal"):
            self.play(board.fade_out("plot.plain"), board.make_room_above())
            self.play(board.to(3.4, start=float(far)))
        with self.beat("best_step.mixes"):
            self.play(board.to(3.4, start=float(near)))
            self.cue()
            self.play(board.name_rule(Term("best_step.term")))
            self.wait(1)
        with self.beat("best_step.two_reasons", slope=contrast.slopes[1]):
            self.play(board.fade_out("plot", "table"))
            board.hide(*(f"part{i}.line{row}" for i in (0, 1) for row in (0, 1)))
            board.turn(hop=0.0)
            best = Maths(f"{{name}} = {BEST}", name=Phrase("best_step.on_a_parabola"))
            self.play(board.fade_in("part0", "part1"), board.box_rule(best))
            self.play(board.match_slopes())
            self.play(*board.beside_parts(0, [Term("best_step.far"), Term("best_step.curved")]))
            self.cue()
            slope = contrast.slopes[1]
            steps = [Maths(QUOTIENT, g=slope, c=c, d=slope / c) for c in contrast.curvatures]
            self.play(*board.beside_parts(1, steps))
            self.play(board.to(2, hop=1.0))
            self.wait(1.2)
