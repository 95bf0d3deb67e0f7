"""The models that the options ask to fit to a data file."""

from gd_core import Objective
from gd_core.data import Fit
from gd_core.data.reading import read_dataset
from gd_core.models import ModelLoss, Samples, model_loss
from gd_video.sources.options import Options
from gd_video.sources.pairing import paired


def losses_from(options: Options) -> tuple[list[Objective], Fit | None]:
    """A loss for each model that is compared, and the rows of a straight line, which has its own clip."""
    assert options.data
    dataset = read_dataset(options.data.expanduser(), next(iter(options.x), None), options.y)
    if options.model in (None, "linear") and not (
        options.hidden or options.degree or options.l2 or options.holdout or options.half
    ):
        dataset = dataset.standardized() if options.standardize else dataset
        return [dataset.least_squares], Fit(dataset)
    return [
        *_models(Samples(dataset.x[:, None], dataset.y, (dataset.x_name,), dataset.y_name), options)
    ], None


def _models(samples: Samples, options: Options) -> list[ModelLoss]:
    training, validation = (
        samples.split(options.holdout, options.seed) if options.holdout else (samples, None)
    )
    layers = options.hidden or [(8,) if options.model == "mlp" else ()]
    return [
        model_loss(
            training,
            validation,
            hidden=hidden,
            degree=degree,
            standardize=options.standardize,
            l2=l2,
            half=options.half,
        )
        for hidden, degree, l2 in paired(hidden=layers, degree=options.degree or [1], l2=options.l2 or [0.0])
    ]
