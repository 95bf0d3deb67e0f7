from gd_core import descend
from gd_core.data import Batches, mean_squared_error, noisy_line
from gd_core.frames.text import Maths
from gd_scenes.pictures.sgd import Lane, is_jittering, scatter_about
from gd_video import LectureScene
from gd_video.picture import rate_of


class StochasticDescent(LectureScene):
    """One step from all the examples, or a rough step from each of them."""

    def construct(self) -> None:
        data = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        loss, start, lr, epochs = mean_squared_error(data), (0, -1), 0.06, 16
        whole, single, mini = batchings = [Batches(data, size, seed=2) for size in (len(data), 1, 5)]
        runs = [descend(loss, start, lr, epochs * each.steps_per_epoch, batches=each) for each in batchings]
        rows, best = len(data), data.least_squares

        batch, stochastic, middle = (
            Lane(run, side, among=runs, draws_data=run is runs[0])
            for run, side in zip(runs, (0, 1, 0), strict=True)
        )
        middle.settle([middle.appear(0)])
        batch.settle([batch.take_data()])
        self.add(batch, stochastic, middle)
        self.title("sgd.title", Maths("y = b + w x"), rate_of(runs[0]))

        with self.beat("sgd.map"):
            self.play(batch.show_best_line())
        with self.beat("sgd.question", rows=rows):
            self.play(batch.fade_out("data.best"))
        with self.beat("sgd.batch", rows=whole.size):
            self.play(batch.read_batch(2.4))
            self.play(batch.steps_to(1, 1.8))
        with self.beat("sgd.single"):
            self.play(batch.leave_data())
            self.play(stochastic.take_data())
            for step in (1, 2, 3):
                self.play(stochastic.read_batch(0.4))
                self.play(stochastic.steps_to(step, 1.2))
        with self.beat("sgd.rough"):
            self.play(stochastic.steps_to(single.steps_per_epoch, 5))
        slow, quick = runs[0].losses[batch.step], runs[1].losses[stochastic.step]
        self.say("sgd.ahead" if quick < slow else "sgd.behind", rows=rows, slow=slow, quick=quick)

        with self.beat("sgd.mini", size=mini.size, steps=mini.steps_per_epoch):
            self.play(batch.appear(0), stochastic.leave_data())
            self.play(middle.appear(), middle.take_data())
            self.play(middle.steps_to(mini.steps_per_epoch, 4))
        with self.beat("sgd.on"):
            self.play(middle.leave_data())
            self.play(stochastic.take_data())
            self.play(*(lane.steps_to(lane.last // 2, 3) for lane in (middle, stochastic)))

        rough, calm = scatter_about(runs[1], best), scatter_about(runs[2], best)
        noisy = is_jittering(runs[1], best) and is_jittering(runs[2], best) and calm < rough
        with self.answer("sgd.noise" if noisy else "sgd.distances", rough=rough, calm=calm):
            if noisy:
                self.play(*middle.keep_latest_epoch(), *stochastic.keep_latest_epoch())
                self.play(*(lane.magnify(2.4 * rough) for lane in (middle, stochastic)))
            self.play(*(lane.steps_to(lane.last, 5) for lane in (middle, stochastic)))
            if noisy:
                self.play(middle.ring(calm), stochastic.ring(rough))
        self.say("sgd.closing")
