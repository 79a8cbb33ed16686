"""The model that the page shows: fitted here or uploaded, with the cuts that the address holds."""

import io
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data.dataset import digest
from trisjfsc.data.spelling import counted
from trisjfsc.model import TriSJFSC, rescale
from trisjfsc.prediction.card import CUTS
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.model_file import SUFFIX, load_model
from trisjfsc.review.corrected.changes import differs
from trisjfsc.ui import acting, cache
from trisjfsc.ui.link import linked, linked_value
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.auditing import ask_first
from trisjfsc.ui.suspects.kept_uploads import kept_uploads
from trisjfsc.ui.suspects.review import visitors_review
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import NAME_LENGTH, Workspace

KINDS = {"auto": "AutoTriSJFSC", "trisjfsc": "TriS-JFSC at the sidebar's settings", "file": "A saved model"}
CUT_OPTIONS = CUTS.tolist()


@dataclass(frozen=True, eq=False)
class Chosen:
    space: Workspace
    fitted: Model  # with its own cuts
    key: Hashable  # in the cache
    owner: str  # names the data or the file, so that the cuts of one are never taken for another's
    origin: str  # how it was made, in a sentence without users' text
    is_saved: bool = False

    def cut_key(self, label: int) -> str:
        return f"cut_{self.owner}_{label}"

    def own_cut(self, label: int) -> float:
        """The nearest that the slider has."""
        assert self.fitted.cuts is not None
        return CUT_OPTIONS[abs(CUTS - self.fitted.cuts[label]).argmin()]

    @cached_property
    def moved(self) -> dict[str, float]:
        names = [] if self.fitted.cuts is None else self.fitted.label_names
        cuts = {name: linked_value(self.cut_key(j), CUT_OPTIONS, None) for j, name in enumerate(names)}
        return {name: cut for name, cut in cuts.items() if cut is not None}

    @cached_property
    def model(self) -> Model:
        return self.fitted.with_cuts(self.moved) if self.moved else self.fitted


def chosen_model(space: Workspace) -> Chosen | None:
    """None while a saved model is awaited."""
    key = linked("model", list(KINDS), "auto")
    kind = st.radio("Model", list(KINDS), format_func=KINDS.get, horizontal=True, key=key, label_visibility="collapsed")
    idle = (*acting.NOISE_KEYS, "split")
    if kind == "file":
        acting.hide((*idle, *acting.MODEL_KEYS, "seed"))
        return _uploaded(space)
    acting.declare(space, (*idle, *(acting.MODEL_KEYS if kind == "auto" else ["seed"])), whole=True)
    return _fitted(space, kind)


def _uploaded(space: Workspace) -> Chosen | None:
    sources = kept_uploads(f"A {SUFFIX} file, from this page or from trisjfsc fit", "model_file")
    if not sources:
        return None
    file, content = io.BytesIO(sources[0].content), digest(sources[0].content)
    file.name, key = sources[0].name, ("saved model", content)
    model = cache.get_or_compute(key, lambda: load_model(file))
    sizes = counted(len(model.label_names), "label"), counted(len(model.preparation.encoding_.columns), "column")
    origin = f"A saved {type(model.estimator).__name__}: {' from '.join(sizes)}."
    return Chosen(space, model, key, content[:NAME_LENGTH], origin, is_saved=True)


def _fitted(space: Workspace, kind: str) -> Chosen:
    data, Y = space.data, visitors_review(space.data).decisions.corrected(space.data)
    estimator: AutoTriSJFSC | TriSJFSC = AutoTriSJFSC(space.settings.seed)
    if kind == "trisjfsc":
        parameters = rescale(space.settings.parameters, len(space.trial.Y_train), len(Y))
        estimator = TriSJFSC(**space.but(parameters=parameters).settings.estimator_arguments())
    key = "model", data.fingerprint, digest(Y), kind, str(estimator.get_params())
    if (model := cache.get(key)) is None:
        ask_first(space, "Fit")
        model = computed(key, "", Model.fit, data.with_labels(Y), estimator, progress=report)
    n_changes = differs(Y, data.Y).sum()
    changes = f"with your {counted(n_changes, 'correction')} and " if n_changes else ""
    origin = f"Fitted to all labelled rows, {changes}without injected noise. {_choices(model)}"
    return Chosen(space, model, key, space.data_name, origin)


def _choices(model: Model) -> str:
    if isinstance(estimator := model.estimator, TriSJFSC):
        return f"For that many rows, μ₁ is raised to {estimator.mu1:.3g} and μ₂ to {estimator.mu2:.3g}."
    kinds = " and ".join(dict.fromkeys(view.kind for view in model.blend.views)) if model.blend else ""
    blended, n_down = (
        kinds and f" blended it with models of the text's {kinds},",
        estimator.choices_["rows_weighted_down"],
    )
    return f"It chose a {estimator.choices_['refit']} model,{blended} and weighted {counted(int(n_down), 'row')} down."
