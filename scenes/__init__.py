"""The lessons. Each has a storyboard here, and may have its own picture in pictures/ and words in words/."""

#: The lesson that `gd-video new --scene` copies unless it is told another.
STARTER = "overshoot"

#: The lessons in teaching order.
COURSE = (
    "first_steps",
    "tangent",
    "zigzag",
    "oscillation",
    "overshoot",
    "stability",
    "learning_rates",
    "decay",
    "plateau",
    "two_minima",
    "taylor",
    "regression",
    "sgd",
    "feature_scaling",
    "adagrad",
    "best_step",
    "newton",
    "saddle",
    "limits",
    "momentum",
    "optimizers",
)
