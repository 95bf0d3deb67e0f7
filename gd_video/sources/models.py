"""The models that the options ask to fit to a data file."""

from gd_core import InputError, Objective
from gd_core.data import Dataset, Fit
from gd_core.data.reading import read_samples
from gd_core.models import ModelLoss, Samples, model_loss
from gd_core.models.features import has_uneven_powers
from gd_video.sources.methods import optimizers_from
from gd_video.sources.options import Options
from gd_video.sources.pairing import paired

# Plain descent teaches this one moons, rings, XOR, a spiral or a sine within 2,000 steps.
_HIDDEN = (8,)


def losses_from(options: Options) -> tuple[list[Objective], Fit | None]:
    """A loss for each model that is compared, and the rows of a straight line, which has its own clip."""
    assert options.data
    model = options.model or ("mlp" if options.hidden else None)
    if options.hidden and model != "mlp":
        raise InputError(f"A {model} model has no hidden layers. Use --model mlp, or leave out --hidden.")
    samples = read_samples(options.data.expanduser(), options.x, options.y, model)
    layers = options.hidden or [_HIDDEN if model == "mlp" else ()]
    if _is_a_line(samples, options) and model != "mlp":
        dataset = Dataset.of(samples, half=options.half)
        dataset = dataset.standardized() if options.standardize else dataset
        return [dataset.least_squares], Fit(dataset)
    if options.view == "surface":
        raise InputError(
            "--view surface shows the loss of a straight line, and no other model. Leave it out."
        )
    return [*_models(samples, layers, options)], None


def _is_a_line(samples: Samples, options: Options) -> bool:
    is_plain = options.degree in ([], [1]) and options.l2 in ([], [0]) and not options.holdout
    return is_plain and len(samples.x_names) == 1 and not samples.classes


def _models(samples: Samples, layers: list[tuple[int, ...]], options: Options) -> list[ModelLoss]:
    training, validation = (
        samples.split(options.holdout, options.seed) if options.holdout else (samples, None)
    )
    standardize = options.standardize or _needs_scaling(training, options)
    return [
        model_loss(
            training,
            validation,
            hidden=hidden,
            degree=degree,
            standardize=standardize,
            l2=l2,
            half=options.half,
        )
        for hidden, degree, l2 in paired(hidden=layers, degree=options.degree or [1], l2=options.l2 or [0.0])
    ]


def _needs_scaling(training: Samples, options: Options) -> bool:
    """No rate suits both x and x⁵ for a large x. But a given rate or start is for the raw powers."""
    if "standardize" in options.model_fields_set or options.start or options.lr not in ([], "auto"):
        return False
    has_rate = not all(rule.natural_rate for rule in optimizers_from(options))
    return has_rate and has_uneven_powers(training.x, max(options.degree, default=1))
