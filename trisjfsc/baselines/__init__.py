"""The methods that TriS-JFSC is compared with. Intercepts are never penalised.

All but the two filters are scikit-learn classifiers. A class's `full_grid` is the search space of the TriS-JFSC paper,
and its `grid` the part that is searched by default. Only `LabelFrequency` can leave unknown labels out: the others
refuse them, and the app and `benchmark` pass them as absent.

`JFSC` and `HNOML` are **reconstructed**: their full papers were not available. The formulas are our reading of what is
public, and the results may differ from those of the authors' code.

`RFS`, `SFUS`, `JFSC` and `MultiTaskLasso` are also selectors, with `get_support`, `transform`, `get_feature_names_out`
and `feature_importances_`. Kept does not mean significant: a weak penalty keeps features by chance.
"""

from trisjfsc.baselines.br import BR
from trisjfsc.baselines.filters import MutualInformation, ReliefF
from trisjfsc.baselines.hnoml import HNOML
from trisjfsc.baselines.jfsc import JFSC
from trisjfsc.baselines.label_frequency import LabelFrequency
from trisjfsc.baselines.mlknn import MLkNN
from trisjfsc.baselines.multi_task_lasso import MultiTaskLasso
from trisjfsc.baselines.rfs import RFS
from trisjfsc.baselines.ridge import Ridge
from trisjfsc.baselines.sfus import SFUS

__all__ = [
    "BR",
    "HNOML",
    "JFSC",
    "RFS",
    "SFUS",
    "LabelFrequency",
    "MLkNN",
    "MultiTaskLasso",
    "MutualInformation",
    "ReliefF",
    "Ridge",
]
