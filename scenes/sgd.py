from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths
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
        self.run_an_epoch(board, study.rows)
        self.compare(board, study)
        self.show_the_noise(board, study)

    def split_the_gradient(self, board: SgdBoard, rows: int) -> None:
        board.settle([board.write("mean", Maths("curve(L) = 1/{n} sum_i (hat(y)_i - y_i)^2", n=rows))])
        with self.beat("sgd.question", rows=rows):
            self.cue()
            self.cue()
            self.play(board.read_all(3.2))
        with self.beat("sgd.own", rows=rows):
            self.play(board.write("own", "slope(g_i) = nabla (hat(y)_i - y_i)^2"), board.draw_arrows(1, 1.4))
            self.cue()
            self.play(board.draw_arrows(2, 1.2))
            self.cue()
            self.play(board.draw_arrows(rows, 3.6))
        with self.beat("sgd.average"):
            self.play(board.write("mean", Maths("slope(nabla L) = 1/{n} sum_i slope(g_i)", n=rows)))
            self.play(board.average(range(rows), 2.4))
            self.play(board.name_full_gradient())
            self.cue()
            self.play(board.pick_at_random(5, 2))

    def run_an_epoch(self, board: SgdBoard, rows: int) -> None:
        with self.beat("sgd.batch", rows=rows):
            self.play(board.panel.clear(), board.put_arrows_away())
            self.play(board.to(1.2, plot=board.path_window), board.enter("full"))
            self.play(board.read_all(1.8))
            self.cue()
            self.play(board.step_full())
        with self.beat("sgd.single"):
            self.play(board.enter("single"), board.dim_full(0.25), board.name_sgd())
            self.play(board.step_single(1, 1.8))
            self.cue()
            self.play(board.step_single(3, 3))
        with self.beat("sgd.rough"):
            self.play(board.step_single(rows, 4.5))
            self.cue()
            self.play(board.name_epoch())

    def compare(self, board: SgdBoard, study: Study) -> None:
        rows = study.rows
        slow, quick = study.losses_after_an_epoch(study.lr, study.lr)
        with self.beat("sgd.ahead", rows=rows, slow=slow, quick=quick):
            self.play(board.fade_out("term", "plot.slope_single"), board.dim_full(1))
            board.back_to_start()
            self.play(board.step_single(rows, 3, reading_all=True))
            self.play(board.step_full())
        full_rate, single_rate = study.best_rates
        slow, quick = study.losses_after_an_epoch(full_rate, single_rate)
        with self.beat("sgd.tuned", slow=slow, quick=quick):
            self.play(board.tune("full", rows, full_rate, 3))
            self.cue()
            self.play(board.tune("single", 1, single_rate, 1))
        with self.beat("sgd.large", many=len(study.many), rows=rows):
            self.play(board.fade_out("data", "plot"))
            board.take_many_examples()
            self.play(board.fade_in("data", "plot", seconds=0.8))
            self.cue()
            self.play(board.step_single(rows, 4))

    def show_the_noise(self, board: SgdBoard, study: Study) -> None:
        size, steps = study.mini_batch, study.batches(study.mini_batch).steps_per_epoch
        with self.beat("sgd.mini", size=size, steps=steps):
            self.play(board.fade_out("data", "plot", "table"))
            board.return_to_the_arrows()
            self.play(board.fade_in("data", "plot"), *board.name_mini_batch())
            for step in range(min(steps, 3)):
                self.play(board.average_mini_batch(step, 1.8))
                self.cue()
        with self.beat("sgd.settle"):
            self.play(board.put_arrows_away(), board.fade_out("bar", "plot.ball_full"))
            self.play(*board.follow_single())
            self.play(board.step_single(study.rows, 2.4))
        with self.answer("sgd.cloud", epochs=study.epochs, rough=study.radius(study.single)):
            self.play(*board.close_in())
            self.play(board.wander("step_single", 5))
            self.play(board.ring("plot", study.single))
        with self.beat("sgd.why"):
            self.play(*board.stand_at_the_minimum())
            self.play(board.draw_arrows(study.rows, 2.6))
            self.cue()
            self.play(board.average(range(study.rows), 2))
        with self.beat("sgd.closing", size=size):
            self.play(board.put_arrows_away(), board.panel.clear(), board.fade_out("data"))
            self.play(*board.open_twin())
            self.play(board.wander("step_mini", 4))
            self.play(board.ring("twin", study.mini))
