from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.sgd import SgdBoard, Study
from gd_video import LectureScene
from gd_video.stories import require


class StochasticDescent(LectureScene):
    """Each example has a gradient of its own, and a step can make do with one of them."""

    def construct(self) -> None:
        few, many = (noisy_line(n, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1) for n in (20, 1000))
        study = Study(few, many, start=(0, 1), lr=0.06, epochs=16, mini_batch=5, seed=4)
        require(self, study.bears_out_the_story, study.single, data=Fit(few, study.batches(1)))
        self.add(board := SgdBoard(study))
        self.title("sgd.title", Maths("hat(y) = w x + b"))

        self.split_the_gradient(board, study.rows)
        self.step_on_one_example(board, study)
        self.explain_the_noise(board, study)
        self.compare(board, study)

    def split_the_gradient(self, board: SgdBoard, rows: int) -> None:
        board.settle([board.write("mean", Phrase("sgd.loss_is"))])
        with self.beat("sgd.question", rows=rows):
            self.cue()
            self.cue()
            self.play(board.read_all(3.4))
        with self.beat("sgd.own", rows=rows):
            self.play(board.write("own", Phrase("sgd.own_is"), colour="slope"), board.state_scale())
            for count in (1, 2):
                self.play(board.draw_arrows(count, 1.2), board.work_out_arrow(count))
                self.wait(1.2)
                self.cue()
            self.play(board.fade_out("panel.numbers"))
            self.play(board.draw_arrows(rows, 3.2))
        with self.beat("sgd.average"):
            self.play(board.write("full", Phrase("sgd.full_is", rows=rows), colour="slope"))
            self.play(board.average(range(rows), 2.4))
            self.play(board.name_full_gradient())
        with self.beat("sgd.guess"):
            self.play(board.pick_at_random(6, 2.4))
            self.cue()
            self.play(*board.show_guesses(2.4))

    def step_on_one_example(self, board: SgdBoard, study: Study) -> None:
        with self.beat("sgd.single"):
            self.play(board.panel.clear(), board.put_arrows_away(), board.fade_out(*board.layers_of("full")))
            self.play(*board.start_sgd(), board.write("rule", "(b, w) <- (b, w) - eta slope(g_i)"))
            self.play(board.step_single(1, 1.8))
            self.cue()
            self.play(board.step_single(3, 3))
            self.cue()
            self.play(board.name_sgd())
        with self.beat("sgd.rough"):
            self.play(board.fade_out("plot.gradient", "scale", "term"), board.to(1, plot=board.path_window))
            self.play(board.step_single(study.rows, 3.6))
            self.cue()
            self.play(board.name_epoch())
        with self.beat("sgd.settle", epochs=study.epochs):
            self.play(*board.close_in())
            self.play(board.wander(study.single.steps // 3, 2.4))
            self.cue()
            self.play(board.wander(study.single.steps, 3), board.name_cloud())

    def explain_the_noise(self, board: SgdBoard, study: Study) -> None:
        with self.beat("sgd.kick"):
            self.play(board.fade_out("plot.cloud", "data.line_single", "count", "term"))
            self.play(board.stand_at_the_minimum())
            self.cue()
            self.play(board.draw_arrows(1, 1))
            self.play(board.to(1.4, step_single=1.0))
            self.cue()
            self.play(board.to(0.6, step_single=0.0))
            self.play(board.draw_arrows(study.rows, 2.6))
        with self.beat("sgd.chain", rows=study.rows):
            self.play(board.chain(3.4))
            self.play(board.name_chain())
            self.wait(1.2)
        with self.beat(
            "sgd.mini", size=study.mini_batch, steps=study.batches(study.mini_batch).steps_per_epoch
        ):
            self.play(board.panel.clear(), board.clear_notes(), board.unchain(1.2))
            self.play(board.name_mini_batch(), board.average_mini_batch(2))
            self.cue()
            self.play(board.fade_out("plot.mean"), board.scatter_mini_batches(3))

    def compare(self, board: SgdBoard, study: Study) -> None:
        rows, (full, single) = study.rows, study.race(study.few)
        with self.beat("sgd.ahead", rows=rows, slow=full.losses[-1], quick=single.losses[-1]):
            self.play(board.fade_out("data", "plot", "term"))
            self.play(board.line_up(study.few))
            self.cue()
            self.play(board.step_single(rows, 3, reading_all=True))
            self.cue()
            self.play(board.to(1.6, step_full=1.0))
            self.wait(1.6)
        with self.beat("sgd.large", many=len(study.many), rows=rows):
            self.play(board.fade_out("data", "plot", "bar", "table"))
            self.play(board.line_up(study.many))
            self.cue()
            self.play(board.step_single(rows, 4, reading_all=True))
            self.wait(1.2)
        with self.beat("sgd.closing", soon=study.head_start):
            self.play(board.fade_out("data", "plot", "bar", "table"))
            self.play(board.open_lanes())
            self.play(board.read_in_lanes(len(study.many) - 1, 5))
            self.cue()
            self.play(board.read_in_lanes(len(study.many), 0.4))
            self.play(board.state_head_start())
            self.wait(1.6)
        with self.beat("sgd.parallel", size=study.mini_batch):
            self.play(board.fade_out("reading", "lane0.run", "lanes.words0"))
            self.play(board.calm_single_examples())
            self.wait(1.2)
            self.cue()
            self.play(board.show_slots(3.6))
            self.wait(1.2)
        with self.beat("sgd.verdict"):
            self.play(board.fade_out("slots"))
            self.play(board.state_moral(Phrase("sgd.moral")))
