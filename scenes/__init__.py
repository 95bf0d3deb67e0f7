"""The lessons. Each has a storyboard here, and may have its own picture in pictures/ and words in words/."""

#: The lesson that `gd-video new --scene` copies unless it is told another.
STARTER = "overshoot"

#: The parts of the course, and their lessons in teaching order.
PARTS = {
    "Downhill": (
        "loss",
        "first_steps",
        "tangent",
        "zigzag",
        "oscillation",
        "overshoot",
        "stability",
        "learning_rates",
        "plateau",
        "two_minima",
    ),
    "Two parameters": ("regression", "taylor", "condition", "feature_scaling", "saddle", "limits"),
    "Better steps": (
        "sgd",
        "decay",
        "momentum",
        "adagrad",
        "best_step",
        "adam",
        "newton",
        "line_search",
        "optimizers",
    ),
    "Real models": ("logistic", "backprop", "network", "overfitting"),
}
COURSE = tuple(name for lessons in PARTS.values() for name in lessons)
