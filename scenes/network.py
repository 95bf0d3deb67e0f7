from gd_core import descend
from gd_core.models import model_loss, two_moons
from gd_scenes.pictures.network import NetworkBoard, count_wrong
from gd_video import LectureScene
from gd_video.stories import require

MOONS = two_moons(120, seed=0)
UNITS = 5


class Network(LectureScene):
    """Hidden units bend a decision boundary, and the same descent trains them all."""

    def construct(self) -> None:
        flat, loss = model_loss(MOONS), model_loss(MOONS, hidden=(UNITS,))
        straight = descend(flat, (0, -1, -1), lr=2, steps=200)
        run = descend(loss, loss.network.start(seed=0), lr=0.05, steps=300, optimizer="adam")
        is_better = count_wrong(loss, run.points[-1]) < count_wrong(flat, straight.points[-1]) / 4
        catches_up = run.losses[0] > straight.losses[-1] > 2 * run.losses[-1]
        require(self, is_better and catches_up, run, predictors=(loss.predictor,))
        board = NetworkBoard(flat, straight, loss, run)
        self.add(board)
        self.title("network.title")

        self.build_it_by_hand(board)
        self.train_it(board)
        self.show_the_landscape(board)

    def build_it_by_hand(self, board: NetworkBoard) -> None:
        with self.beat("network.straight", wrong=count_wrong(board.flat, board.straight.points[-1])):
            self.cue()
            self.play(board.fade_in("map.shading", "map.boundary", "wrong"))
            self.play(board.fit_the_line(3.6))
        with self.beat("network.unit"):
            self.play(board.fade_out("map.shading", "map.boundary", "wrong", "logistic"))
            self.play(board.fade_in("formula"), board.to(1.2, units=1.0))
            self.cue()
            self.play(board.fade_in("map.unit", "map.lines", seconds=0.8))
            self.wait(1.2)
            self.cue()
            self.play(board.to(2.0, turned=0.0))
            self.play(board.to(1.4, shifted=0.0))
        with self.beat("network.corner"):
            self.play(board.fade_out("map.unit"), board.to(1.8, units=2.0))
            self.cue()
            self.play(board.to(1.4, joined=1.0), board.fade_in("output"))
            self.cue()
            board.turn(is_network=True)
            self.play(board.fade_in("map.shading", "map.boundary", seconds=1.2))
            self.wait(1.2)
        with self.beat("network.third"):
            self.play(board.to(1.2, units=3.0))
            self.play(board.to(2.6, third=1.0))
            self.cue()
            self.play(board.fade_in("name"))
            self.wait(1)
        with self.beat("network.tanh"):
            self.play(board.fade_out("formula", "output", "map.lines"))
            self.play(board.fade_in("bare"), board.to(3.2, linear=1.0))

    def train_it(self, board: NetworkBoard) -> None:
        run = board.run
        with self.beat("network.random", units=UNITS, size=board.loss.dimension):
            self.play(board.fade_out("bare"), board.fade_in("map.lines"), board.to(1.2, linear=0.0))
            self.play(board.to(2.4, units=float(UNITS), scrambled=1.0))
            self.cue()
            self.play(board.fade_in("size", "progress", "wrong"))
            self.wait(1.4)
        level = int((run.losses < board.straight.losses[-1]).argmax())
        with self.beat("network.descend", size=board.loss.dimension, step=level):
            self.play(board.fade_out("size"))
            self.play(board.fade_in("rule"), board.send_back(2.0))
            self.cue()
            self.play(board.fade_out("diagram.back"))
            self.play(board.train(level, 3.2))
        with self.beat("network.bend", wrong=count_wrong(board.loss, run.points[-1])):
            self.play(board.train(run.steps, 7.0, speeding=2.4))

    def show_the_landscape(self, board: NetworkBoard) -> None:
        run, under = board.run, board.loss.value_at(board.shadows[0])
        with self.beat("network.landscape", size=board.loss.dimension):
            self.play(board.fade_out("diagram", "name", "rule", "map.lines"))
            self.play(board.fade_in("land", "term", seconds=1.0))
            self.cue()
            self.play(board.show_directions(2.6), board.fade_in("shares"))
            self.wait(1)
        with self.beat("network.replay"):
            self.play(
                board.fade_out("land.directions"), board.fade_in("land.trail0"), board.to(0.8, step=0.0)
            )
            self.play(board.fade_in("land.start"))
            self.play(board.train(run.steps, 6.0, speeding=1.8))
        with self.beat("network.shadow", others=board.loss.dimension - 2, real=run.losses[0], under=under):
            self.play(board.fade_out("map.shading", "wrong", "progress", "shares"))
            self.play(board.fade_in("map.shadow", "both"))
            self.play(board.to(4.0, step=lambda progress: run.steps * (1 - progress) ** 3))
            self.wait(1.4)
        with self.beat("network.moral"):
            self.play(board.fade_out("map.shadow", "both", "land", "term"))
            self.play(board.fade_in("map.shading", "wrong", "progress", "diagram", "name", "map.lines"))
            self.play(board.train(run.steps, 4.4, speeding=2))
            self.cue()
            self.play(board.fade_in("rule"))
