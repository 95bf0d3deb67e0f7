"""Seeded rows for each form of the picture, and runs on them."""

import numpy as np

from gd_core import descend
from gd_core.models import ModelBatches, Samples, model_loss
from gd_core.problem import Problem
from gd_video.stories.own import scene_for


def numbers(features=1, rows=30, seed=0):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-2, 2, (rows, features))
    y = 5 + np.sin(2 * x[:, 0]) + x.sum(axis=1) + generator.normal(0, 0.5, rows)
    return Samples(x, y, tuple("甲乙丙丁"[:features]), "分")


def classes(features=2, rows=40, seed=0, apart=1.0):
    y = np.arange(rows) % 2.0
    x = np.random.default_rng(seed).normal(size=(rows, features)) + apart * y[:, None]
    return Samples(x, y, tuple("甲乙丙丁"[:features]), "分", ("否", "是"))


def trained(samples, lr=0.1, steps=20, *, holdout=0, batch=None, optimizer="gd", **model):
    loss = model_loss(*(samples.split(holdout) if holdout else [samples]), **model)
    batches = batch and ModelBatches(loss, batch)
    return descend(loss, loss.network.start(), lr, steps, optimizer=optimizer, batches=batches)


def clip(*runs, **options):
    return scene_for(Problem(runs, predictors=tuple(run.objective.predictor for run in runs), **options))
