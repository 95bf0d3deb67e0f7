"""Models with any number of parameters: linear, polynomial, logistic, and small neural networks."""

from gd_core.data.samples import Samples
from gd_core.models.building import model_loss
from gd_core.models.examples import bike_hires, hire_trend, two_moons
from gd_core.models.features import Features
from gd_core.models.loss import ModelBatches, ModelLoss
from gd_core.models.network import Network
from gd_core.models.predictor import Predictor
