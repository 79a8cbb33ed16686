"""An audit of all rows with noise injected, and how much of that it found."""

from dataclasses import dataclass

from sklearn.metrics import roc_auc_score

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.progress import Progress
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.noise import Noise, noisy_labels
from trisjfsc.evaluation.noised import feature_noised_rows, noised_dataset
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.label_audit import LabelAudit


@dataclass(frozen=True, eq=False)
class NoisedAudit:
    audit: LabelAudit
    wrong: Bools  # (n, c) the cells that the noise turned round; hidden ones are unknown, and not wrong
    feature_noised: Bools  # (n,)

    def found_tags(self) -> str:
        """How the flagged cells compare with the injected ones, in a sentence; "" if none was injected."""
        flagged, n_wrong = self.audit.flagged, self.wrong.sum()
        found = (flagged & self.wrong).sum()
        text = (
            f"Found {found:,} of {counted(n_wrong, 'injected wrong tag')}, and flagged {flagged.sum() - found:,} more."
        )
        return text if n_wrong else ""

    def found_rows(self) -> str:
        """The same for the rows with odd features."""
        injected = self.feature_noised
        if not injected.any():
            return ""
        found = (injected & self.audit.odd_features).sum()
        text = f"Found {found:,} of {counted(injected.sum(), 'row')} with injected noise."
        if injected.all():
            return text
        auc = roc_auc_score(injected, self.audit.feature_suspicion)
        return f"{text} Such a row outranks an untouched one {auc:.1%} of the time (AUC)."


def audit_with_noise(
    data: Dataset, noise: Noise, seed: int, pred_probs: Floats | None = None, progress: Progress | None = None
) -> NoisedAudit:
    """Put the noise into all rows, and audit them."""
    Y = noisy_labels(data.Y, noise, seed)[0]
    feature_noised = feature_noised_rows(len(Y), noise, seed)
    noised = noised_dataset(data, noise, seed) if feature_noised.any() else data
    audit = audit_labels(
        noised, Y, seed, groups=data.groups, pred_probs=pred_probs, label_names=data.label_names, progress=progress
    )
    return NoisedAudit(audit, Y == 1 - data.Y, feature_noised)
