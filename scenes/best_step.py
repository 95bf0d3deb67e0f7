from gd_core.frames.text import Maths, Phrase, Term
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import OWN, STEPS, Contrast, PartsBoard
from gd_video import LectureScene
from gd_video.stories import require

PRODUCT = "slope(abs(g)) = rim(f'') dot d"
BEST = "slope(abs(g)) slash rim(f'')"
QUOTIENT = "slope({g}) slash rim({c}) = {d}"
RATE = "1 slash rim(f'')"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad's root only roughly imitates."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.4, lr=1.5)
        require(self, contrast.holds, contrast.adagrad)
        self.add(board := PartsBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.compare_steps(board)
        self.test_the_root(board, contrast)
        with self.beat("best_step.answer"):
            self.play(board.fade_out("plot", "adagrad_name", "bars", "remark"))
            board.turn(hop=0.0)
            self.play(board.fade_in("part0", "part1"))
            self.play(board.box_rule(Maths(f"{{name}} = {BEST}", name=Phrase("best_step.on_a_parabola"))))
            self.cue()
            rows = zip(contrast.slopes, contrast.curvatures, contrast.start, strict=True)
            self.play(*board.under_parts([Maths(QUOTIENT, g=g, c=c, d=d) for g, c, d in rows]))
            self.play(board.to(2.4, hop=1.0))
            self.wait(1)

    def find_the_best_step(self, board: PartsBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.further"):
            self.play(board.show_distance(0, 1.8))
            self.cue()
            self.cue()
            self.play(board.leave_ghost(), board.to(3, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.fade_out("part0.ghost"), board.place_parts(862))
            self.play(board.fade_in("part1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=far, steep=near):
            self.play(board.fade_out("part1.unseen"))
            self.play(board.to(2.4, drawn=1.0), board.fade_in("part1.axes", "definition"))
            self.play(board.show_distance(1, 1.2))
        with self.beat("best_step.walk"):
            self.play(board.place_parts(470), board.fade_out("part0.distance", "part1.distance"))
            self.play(board.to(1, away=0.0), board.fade_in("slopes0", "slopes1"))
            self.play(board.to(4, away=1.0))
        with self.beat("best_step.curvatures", gentle=contrast.valley.along, steep=contrast.valley.across):
            self.play(board.fade_out("part0", "part1"))
            self.play(board.enlarge_slopes())
            self.play(*board.show_stairs())
            self.cue()
            self.play(board.to(2.8, climbed=1.0))
        with self.beat("best_step.derive"):
            self.play(*board.work_out("slope({g}) = rim({c}) times {d}"))
            self.wait(1)
            self.cue()
            self.play(board.state(PRODUCT))
        with self.beat("best_step.lands"):
            self.play(board.fade_out("slopes0.working", "slopes1.working", "product"))
            self.play(board.box_rule(Maths(f"d = {BEST}")), *board.work_out(QUOTIENT))
            self.wait(1.6)
            self.cue()
            self.play(board.fade_out("slopes0", "slopes1"))
            labels = (f"part{i}.{name}" for i in (0, 1) for name in ("distance", "curvature"))
            board.settle([board.place_parts(660), board.fade_in(*labels)])
            rows = zip(contrast.slopes, contrast.curvatures, contrast.start, strict=True)
            steps = [Maths(QUOTIENT, g=g, c=c, d=d) for g, c, d in rows]
            self.play(board.fade_in("part0", "part1"), *board.under_parts(steps))
            self.play(board.to(2.4, hop=1.0))
        with self.beat("best_step.rate", x=1 / contrast.valley.along, y=1 / contrast.valley.across):
            self.play(board.fade_out("result", "under.line0", "under.line1"))
            self.play(board.box_rule(Maths(f"{{name}} = {RATE}", name=Phrase("best_step.best_rate"))))
            self.cue()
            name = Phrase("best_step.own_rate")
            rates = [
                Maths("{name} thick 1 slash rim({c}) = {rate}", name=name, c=c, rate=1 / c)
                for c in contrast.curvatures
            ]
            self.play(*board.under_parts(rates))
            board.turn(hop=0.0)
            self.play(board.to(2, hop=1.0))

    def compare_steps(self, board: PartsBoard) -> None:
        with self.beat("best_step.both"):
            self.play(
                board.fade_out("part0", "part1", "result", "under.line0", "under.line1"), board.join_parts()
            )
            self.play(board.to(2, joined=1.0))
            self.play(board.fade_in("plot"))
            self.cue()
            self.play(board.show_step("best"))
        with self.beat("best_step.plain"):
            self.play(board.fade_out("edges"))
            self.play(board.frame_map(1.5 * board.contrast.start[1]))
            self.play(board.fade_in("table"), board.show_rates("best", RATE))
            self.play(board.show_step("plain"), board.show_rates("plain", "ball(eta)"))
            self.cue()
            self.play(board.show_aim())

    def test_the_root(self, board: PartsBoard, contrast: Contrast) -> None:
        (far, near), times = contrast.start, contrast.valley.across / contrast.valley.along
        with self.beat("best_step.guess", times=times):
            self.play(board.fade_out("table", "plot.best", "plot.plain", "plot.aim"))
            self.play(board.frame_map(1.15 * far), board.compare(0))
            self.cue()
            self.play(board.show_adagrad(), board.compare(1))
            self.play(board.to(3.4, taken=lambda p: STEPS * p**2))
        with self.beat("best_step.equal", times=times):
            self.play(board.remark(Maths(PRODUCT)))
            self.cue()
            self.play(board.to(3.6, start=float(far)))
        with self.beat("best_step.mixes"):
            self.play(board.to(3.6, start=near / 2))
            self.cue()
            self.play(board.fade_out("remark"))
            self.play(board.remark(Term("best_step.term"), OWN.colour))
