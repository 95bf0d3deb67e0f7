from gd_core import descend
from gd_video import CurveBoard, LectureScene


class Small(LectureScene):
    def construct(self):
        self.add(CurveBoard(descend("x^2", start=-4, lr=0.25, steps=1)))
        self.title("A bowl")
        with self.beat("It starts on the left."):
            pass
