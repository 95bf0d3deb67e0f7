"""The rates and the number of steps that are chosen for a model."""

from gd_video.sources.choices import auto_rates as auto_rates
from gd_video.sources.choices import chosen_rates as chosen_rates
from gd_video.sources.choices import chosen_steps as chosen_steps
