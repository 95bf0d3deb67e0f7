from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.sgd import KICKS, LAST, ROUNDS, RULE, SgdBoard, Study
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require


class StochasticDescent(LectureScene):
    """Each example has a gradient of its own, and a step can make do with one of them."""

    def construct(self) -> None:
        few, many = (noisy_line(n, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1) for n in (20, 1000))
        study = Study(few, many, start=(0, 1), lr=0.1, mini_batch=5, seed=21)
        require(self, study.bears_out_the_story, study.first_epoch, data=Fit(few, study.batches))
        self.add(board := SgdBoard(study))
        self.title("sgd.title", Maths("hat(y) = w x + b"))

        self.split_the_gradient(board, study.rows)
        self.step_on_one_example(board, study)
        self.compare(board, study)
        self.calm_the_noise(board, study)

    def split_the_gradient(self, board: SgdBoard, rows: int) -> None:
        board.settle([board.footnote("mean", Phrase("sgd.loss_is"))])
        with self.beat("sgd.question", rows=rows):
            self.cue()
            self.play(board.read_all(3))
            self.play(board.to(1.4, leap=steadily(0, 1)))
        with self.beat("sgd.own"):
            self.play(board.fade_out("plot.start", "data.line", "data.lit", "foot.mean"))
            board.read_first()
            self.play(board.fade_in("plot.start", "data.line", "data.lit"), board.name_error())
            self.cue()
            self.play(board.ask(2.6))
            self.cue()
            self.play(board.draw_arrows(1, 1.2), board.footnote("own", Phrase("sgd.own_is")))
            self.wait(1.2)
        with self.beat("sgd.fan", rows=rows):
            self.play(board.fade_out("plot.parts", "data.asked", "data.error"))
            self.play(board.draw_arrows(2, 1.6))
            self.wait(1.2)
            self.cue()
            self.play(board.draw_arrows(rows, 3))
            self.play(board.name_sides(), board.fade_out("dashes"))
        with self.beat("sgd.average"):
            self.play(board.fade_out("foot.own", "plot.sides"))
            self.play(board.footnote("full", Phrase("sgd.full_mean", rows=rows)))
            self.play(board.name_full_step())
            self.cue()
            self.play(board.average(3))
        with self.beat("sgd.guess"):
            self.play(board.fade_in("dashes"), board.pick_at_random(6, 4.2))

    def step_on_one_example(self, board: SgdBoard, study: Study) -> None:
        with self.beat("sgd.single"):
            self.play(board.clear_notes("plot.arrows", "plot.mean", "plot.start", "foot.full", "dashes"))
            self.play(*board.start_sgd(), board.footnote("rule", RULE))
            self.play(board.step_single(1, 1.8))
            self.cue()
            self.play(board.name_sgd())
            self.play(board.step_single(3, 3))
        with self.beat("sgd.rough"):
            self.play(board.fade_out("term"))
            self.play(board.step_single(study.rows, 3.6))
            self.cue()
            self.play(board.name_epoch())
            self.cue()
            self.play(board.recall_plain_step())
        with self.beat("sgd.tuned", rows=study.rows):
            self.play(board.fade_out("rate"), board.tune_plain_step(3))

    def compare(self, board: SgdBoard, study: Study) -> None:
        rows, many, both = study.rows, len(study.many), ("full", "single")
        with self.beat("sgd.large", rows=rows, many=many):
            self.play(board.fade_out("data", "plot", "bar", "rate", "count", "foot.rule"))
            self.play(board.line_up())
            self.cue()
            self.play(board.read_on(rows, 4.4, *both))
        with self.beat("sgd.wait", many=many, rows=rows):
            self.play(board.read_on(many, 3.6, "full"), board.mark_pause())
            self.play(board.to(0.8, leap=1.0))

    def calm_the_noise(self, board: SgdBoard, study: Study) -> None:
        with self.beat("sgd.settle"):
            self.play(board.fade_out("race", "full", "single"))
            self.play(board.resume())
            self.play(*board.close_in())
            self.cue()
            self.play(board.wander(3.6))
            self.play(board.name_cloud())
        with self.beat("sgd.kick"):
            self.play(board.fade_out("plot.path", "data.line", "count", "foot.rule", "term"))
            self.play(*board.stand_at_the_minimum())
            self.play(board.draw_arrows(1, 1.4))
            self.cue()
            self.play(board.draw_arrows(KICKS, 2.6))
            self.play(board.name_zero())
        with self.beat("sgd.group", size=study.mini_batch):
            self.play(board.clear_notes("plot.arrows", "zero"))
            self.play(*board.chain_kicks(3.6))
            self.cue()
            self.play(board.divide_the_sum(3.4))
            self.play(board.name_mini_batch())
        with self.beat("sgd.parallel", size=study.mini_batch):
            self.play(board.fade_out("data", "plot", "key", "rate", "close"))
            self.title("sgd.title", Phrase("sgd.equal_time", size=study.mini_batch))
            self.play(board.set_clock())
            self.cue()
            self.play(board.run_clock(ROUNDS, 5))
        with self.beat("sgd.verdict"):
            self.title("sgd.title", Phrase("sgd.later"))
            self.play(board.fade_out("places"))
            self.play(board.run_clock(LAST, 5), board.close_in_on_all())
            self.play(board.give_verdicts())
