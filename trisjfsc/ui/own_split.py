"""Slider values that were chosen on the sidebar's training rows, chosen anew for each further split.

Those rows are held-out rows of the other splits, so the values would flatter the model there.
"""

from typing import Literal

from trisjfsc.evaluation.opening import opening_weights
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.ui import cache
from trisjfsc.ui.explore.last_search import LastSearch, searched
from trisjfsc.ui.workspace import Workspace

Chooser = Literal["suggestion", "search", "visitor"]


def sliders_chooser(space: Workspace) -> Chooser:
    """What gave the four parameters their values."""
    if (search := LastSearch.on(space)) and search.after == space.settings.parameters:
        return "search"
    is_suggested = space.suggested(space.settings.row_weights).settings.parameters == space.settings.parameters
    return "suggestion" if is_suggested else "visitor"


def on_split(space: Workspace, seed: int, chooser: Chooser) -> Workspace:
    """The workspace on another split, with the settings that the chooser gives on that split's training rows."""
    other, weights = space.but(seed=seed), space.settings.row_weights
    if chooser == "visitor" or seed == space.settings.seed:
        return other
    other = other.suggested(None if weights == opening_weights(space.but(noise=CLEAN).trial) else weights)
    if chooser == "suggestion":
        return other
    found = cache.get_or_compute(("improvement", other.key(Stage.SOLVE)), lambda: searched(other.settings, other.trial))
    return other.but(**found.best) if found.is_evident else other
