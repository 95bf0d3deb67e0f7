"""The lessons: one scene a file."""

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
