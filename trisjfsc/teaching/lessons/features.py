"""Wrong labels show in a row's residual, and corrupted features only in its distance from the others."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from trisjfsc.evaluation.settings import Settings
from trisjfsc.model.neighbors import nearest_neighbors
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import DEMO_PARAMETERS, solved

LABELS, FEATURES = "wrong labels", "corrupted features"
GOOD_AUC = 0.95
SIZE = Slider("corruption", "Size of the feature noise", [step / 20 for step in range(1, 11)], 0.3)


@cache
def symptoms(size: float) -> pd.DataFrame:
    """Each training row's residual and distance from its neighbours, and the noise that it got."""
    settings = _setup(size).settings
    result = solved("demo", settings)
    trial = result.trial
    return pd.DataFrame(
        {
            "residual": np.linalg.norm(trial.Y_train - result.fit.scores(trial.X_train), axis=1),
            "distance": nearest_neighbors(trial.X_train, settings.n_neighbors)[1].mean(axis=1),
            LABELS: trial.label_noised,
            FEATURES: trial.feature_noised,
        }
    )


@cache
def auc(size: float, fault: str, symptom: str) -> float:
    """How well a column of `symptoms` ranks the rows with a fault."""
    return float(roc_auc_score(symptoms(size)[fault], symptoms(size)[symptom]))


def _setup(size: float) -> Setup:
    return Setup("demo", Settings(share=0.15, size=size).but(parameters=DEMO_PARAMETERS))


def _check(size: float) -> Assessment:
    found = f"The distance finds the corrupted rows with an AUC of {auc(size, FEATURES, 'distance'):.2f}."
    return least_that(lambda step: auc(step, FEATURES, "distance") >= GOOD_AUC, SIZE, size, found)


LESSON = Lesson("5. Corrupted features", (SIZE,), _setup, _check)
