"""The search of "Find good settings", and its last move. That stands in the address, so it can always be undone."""

from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode

from trisjfsc.data.progress import Progress
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS, Settings
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Parameters, TriSJFSC
from trisjfsc.tuning.improvement import Improvement, improve
from trisjfsc.ui.link import change, linked_text
from trisjfsc.ui.link_table import parsed, spelled
from trisjfsc.ui.workspace import Workspace


def searched(settings: Settings, trial: Trial, progress: Progress = float) -> Improvement:
    model = TriSJFSC(**settings.estimator_arguments(), scale=False)
    return improve(model, trial.X_train, trial.Y_train, trial.seed, progress, trial.train_groups, trial.headline)


@dataclass(frozen=True)
class LastSearch:
    before: Parameters
    after: Parameters

    @classmethod
    def on(cls, space: Workspace) -> Self | None:
        query = dict(parse_qsl(linked_text("search")))
        moves = [[parsed(text, SETTINGS[key].options) for text in query.get(key, "").split("_")] for key in PARAMETERS]
        if query.get("on") != space.data_name or any(len(move) != 2 or None in move for move in moves):
            return None
        return cls(*(Parameters(*values) for values in zip(*moves, strict=True)))

    @property
    def moves(self) -> dict[str, tuple[float, float]]:
        return {key: (getattr(self.before, key), getattr(self.after, key)) for key in PARAMETERS}

    def apply(self, space: Workspace) -> None:
        texts = {key: "_".join(map(spelled, move)) for key, move in self.moves.items()}
        change(search=urlencode(texts | {"on": space.data_name}), **asdict(self.after))

    def undo(self) -> None:
        change(search=None, **asdict(self.before))
