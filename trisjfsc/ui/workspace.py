"""What the sidebar chose, and the work that follows from it. Each step is cached, so none is repeated."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.headline import headline_metric
from trisjfsc.evaluation.noise import NOISE_KINDS, Noise
from trisjfsc.evaluation.opening import opening_parameters, opening_weights
from trisjfsc.evaluation.sampling import live_rows, sample_rows
from trisjfsc.evaluation.settings import Settings, Stage
from trisjfsc.evaluation.trial import CLEAN, Trial, make_trial
from trisjfsc.model import Parameters, Problem, rescale
from trisjfsc.model.rare_labels import weights_for
from trisjfsc.ui import cache

NAME_LENGTH = 8


class NoDataError(Exception):
    """The address names data that is not there."""


@dataclass(frozen=True, eq=False)
class Workspace:
    data: Dataset  # every row
    settings: Settings
    origin: Origin
    all_rows: bool = False  # whether to fit on all of a large set, not on its live sample
    with_unknown_labels: Dataset | None = None  # if ``data`` has them as absent

    def but(self, **changes: Any) -> Self:
        """The same data at other settings."""
        return replace(self, settings=self.settings.but(**changes))

    def with_unknown(self, *, as_absent: bool) -> Self:
        """The same, with unknown labels left as they were read, or treated as absent."""
        read = self.data_as_read
        key = "absent", read.fingerprint, self.origin.files
        data = cache.get_or_compute(key, read.with_unknown_as_absent) if as_absent else read
        origin = replace(self.origin, unknown_as_absent=as_absent)
        return replace(self, data=data, origin=origin, with_unknown_labels=read)

    @property
    def data_as_read(self) -> Dataset:
        return self.data if self.with_unknown_labels is None else self.with_unknown_labels

    @property
    def data_name(self) -> str:
        """A short name for the data's content, however its unknown labels are treated."""
        return self.data_as_read.fingerprint[:NAME_LENGTH]

    @property
    def n_rows(self) -> int:
        return len(self.data.Y) if self.all_rows else live_rows(self.data)

    @property
    def is_sampled(self) -> bool:
        return self.n_rows < len(self.data.Y)

    @property
    def mu_unit(self) -> float:
        """The sliders' μ are meant for the live rows. On all rows they are this many times as large."""
        return self.n_rows / live_rows(self.data)

    @property
    def parameters(self) -> Parameters:
        """Those that the solver is given."""
        return rescale(self.settings.parameters, live_rows(self.data), self.n_rows)

    @property
    def sample(self) -> Dataset:
        """The rows that the trial is made from."""
        if not self.is_sampled:
            return self.data
        seed = self.settings.seed
        return cache.get_or_compute(
            ("sample", self.key(Stage.SPLIT)),
            lambda: self.data.take(sample_rows(len(self.data.Y), self.n_rows, seed, self.data.groups)),
        )

    @property
    def headline(self) -> str:
        """The key of the metric that sums up a fit on this data, whatever its sample, split and noise."""
        return cache.get_or_compute(("headline", self.data.fingerprint), lambda: headline_metric(self.data.Y))

    def key(self, stage: Stage) -> Hashable:
        """Identifies the result of a stage, for the cache."""
        return self.data.fingerprint, self.n_rows, self.settings.cache_key(stage)

    @property
    def trial(self) -> Trial:
        return cache.get_or_compute(("trial", self.key(Stage.TRIAL)), self._make_trial)

    @property
    def problem(self) -> Problem:
        # A problem gains its graph and factors as it is used.
        return cache.get_or_compute(("problem", self.key(Stage.PROBLEM)), self._make_problem, grows=True)

    def suggested(self, weights: str | None = None) -> Self:
        """The same with the parameters, and unless given the row weights, that suit the clean training rows."""
        clean = self.but(noise=CLEAN)
        clean = clean.but(row_weights=weights or opening_weights(clean.trial))
        parameters = cache.get_or_compute(
            ("opening", clean.key(Stage.PROBLEM)), lambda: opening_parameters(clean.trial, clean.problem)
        )
        return self.but(parameters=parameters, row_weights=clean.settings.row_weights)

    @property
    def _noise(self) -> Noise:
        return self.settings.noise.canonical()

    def _make_trial(self) -> Trial:
        if self._noise == CLEAN:
            trial = make_trial(self.sample, CLEAN, self.settings.seed, self.settings.split)
            return replace(trial, headline=self.headline)
        return self.but(noise=CLEAN).trial.with_noise(self._noise)

    def _make_problem(self) -> Problem:
        Y = self.trial.Y_train
        weights = weights_for(self.settings.row_weights, Y)
        if self._noise == self._noise.feature_part():
            return Problem(self.trial.X_train, Y, self.settings.n_neighbors, sample_weight=weights)
        same_graph = self.but(noise=self._noise.feature_part()).problem
        return same_graph.with_labels(Y) if weights is None else same_graph.with_labels(Y, sample_weight=weights)


def workspace() -> Workspace:
    """This visitor's data and settings, as the sidebar last drew them. Raises NoDataError."""
    if (space := st.session_state["workspace"]) is None:
        raise NoDataError
    return space


def all_labels(data: Dataset) -> Dataset:
    """`Dataset.with_all_labels`, cached."""
    return (
        cache.get_or_compute(("all labels", data.fingerprint, data.name), data.with_all_labels) if data.tail else data
    )


def describe(space: Workspace, *, noise: bool = True, whole: bool = False) -> str:
    """The data, and the noise if asked for, in a line of plain text. ``whole``: for work on every row."""
    data, added = space.data, space.settings.noise
    rows = f"{len(data.Y):,} rows"
    if space.is_sampled and not whole:
        rows = f"a random sample of {space.n_rows:,} of its {rows} (seed {space.settings.seed})"
    labels = f"the commonest {data.Y.shape[1]:,} of {len(data.tail.names):,}" if data.tail else f"{data.Y.shape[1]:,}"
    line = f"{data.name}: {rows}, {data.X.shape[1]:,} features, {labels} labels."
    if noise and added.share:
        line += f" {NOISE_KINDS[added.kind].title} in {added.share:.0%} of the {'' if whole else 'training '}rows."
    return line
