"""Links of release 0.1 hold the text that a control showed. Each such text, and the stable one that it stands for."""

_METRICS = {
    "Average precision": "average_precision",
    "Hamming loss": "hamming_loss",
    "Ranking loss": "ranking_loss",
    "One-error": "one_error",
    "Coverage": "coverage",
    "Micro F1": "micro_f1",
    "Macro F1": "macro_f1",
}
_METHODS = {f"{name} (reconstructed)": name for name in ("JFSC", "HNOML", "RLC")}
_PARAMETERS = {
    "Shared sparsity μ₁": "mu1",
    "Specific sparsity μ₂": "mu2",
    "Trust in labels λ₁": "lambda1",
    "Neighbour agreement λ₂": "lambda2",
}

RELEASED: dict[str, dict[str, str]] = {
    "view": {
        "Weight pictures": "pictures",
        "Each label": "labels",
        "Enhanced labels": "enhanced",
        "Replay": "replay",
        "Stability": "stability",
        "Pinned run": "pinned",
        "Take it away": "download",
    },
    "show": {
        "Measures": "measures",
        "Labels": "labels",
        "Co-occurrence": "cooccurrence",
        "A feature by label": "feature",
        "Map of rows": "map",
        "Download": "download",
    },
    "comparison": {"One parameter": "one", "Two parameters": "two", "Features kept": "features", "Methods": "methods"},
    "check": {"Wrong labels": "labels", "Odd features": "features", "Use the model": "model"},
    "lesson": {
        "1. Outliers": "norms",
        "2. Shared or specific": "band",
        "3. Enhanced labels": "enhancement",
        "4. The lower bound": "bound",
        "5. Corrupted features": "features",
        "6. Compressing labels": "compression",
    },
    "model": {"AutoTriSJFSC": "auto", "TriS-JFSC at the sidebar's settings": "trisjfsc", "A saved model": "file"},
    "regressor": {
        "Ridge, one for each target": "each",
        "Random trees, 10 for each target": "trees",
        "Ridge, all targets at once": "joint",
    },
    "metric": _METRICS,
    "colour": _METRICS | {"Selected features": "selected", "Shared features": "shared", "Specific cells": "specific"},
    **dict.fromkeys(["curves", "methods", "selectors"], _METHODS),
    **dict.fromkeys(["across", "up"], _PARAMETERS),
}
_PAGERS = {"features_shown": ("Features ", 18), "labels_shown": ("Labels ", 20)}  # as in "Features 19–36 of 40"


def stable_text(key: str, text: str) -> str:
    """What a link's text is called today."""
    if key in _PAGERS and (first := text.removeprefix(_PAGERS[key][0]).partition("–"))[1] and first[0].isdecimal():
        return str(int(first[0][:9]) // _PAGERS[key][1])
    return RELEASED.get(key, {}).get(text, text)
