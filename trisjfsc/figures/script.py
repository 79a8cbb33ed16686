"""A short Python script that repeats a run."""

from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.settings import Settings

INSTALL = "In the folder of the trisjfsc project, run: python -m pip install ."
_BUILT_IN = {
    "kiosk": "trisjfsc.kiosk_demo()",
    "demo": "trisjfsc.planted_demo()",
    "regions": "trisjfsc.wavy_regions()",
    "rainbows": "trisjfsc.rainbows()",
    "digits": "trisjfsc.digit_segments()",
}


def repeat_script(origin: Origin, settings: Settings, sample: tuple[int, int] | None = None) -> str:
    """Source code that prints the run's objective and metrics as JSON.

    ``sample`` is the number of rows and the size of the sample drawn from them. Users' text enters the
    script through ``ascii`` alone, so it stays a string.
    """
    steps = [f"data = {loading_call(origin)}"]
    if origin.unknown_as_absent:
        steps.append("data = data.with_unknown_as_absent()")
    if sample:
        rows = f"trisjfsc.sample_rows({sample[0]}, {sample[1]}, seed={settings.seed}, groups=data.groups)"
        steps.append(f"data = data.take({rows})")
    arguments = ", ".join(f"{name}={value!r}" for name, value in settings.estimator_arguments().items())
    loading = "\n".join(steps)
    return f'''"""Repeats a TriS-JFSC run. Start it in the folder that holds the data files, if there are any."""

import json

try:
    import trisjfsc
except ModuleNotFoundError:
    raise SystemExit("This Python lacks the trisjfsc library. {INSTALL}") from None

{loading}
noise = trisjfsc.{settings.noise!r}
trial = trisjfsc.make_trial(data, noise, seed={settings.seed}, split={settings.split!r})
model = trisjfsc.TriSJFSC({arguments}, scale=False)
model.fit(trial.X_train, trial.Y_train)

metrics = {{part: trial.score(model, part) for part in ("validation", "test")}}
print(json.dumps({{"objective": model.objective_, **metrics}}, indent=2))
'''


def loading_call(origin: Origin) -> str:
    """The Python expression that gives the data again."""
    return _reading_call(origin) + (f".with_commonest_labels({origin.commonest})" if origin.commonest else "")


def _reading_call(origin: Origin) -> str:
    if origin.points:
        return f"trisjfsc.playground_points({origin.points!a})"
    if not origin.files:
        return _BUILT_IN.get(origin.key, f"trisjfsc.fetch({origin.key!r})")
    edits = origin.schema.edits.arguments() if origin.schema else {}
    arguments = [f"{name}={value!a}" for name, value in edits.items()]
    return f"trisjfsc.load({', '.join([*map(ascii, origin.files), *arguments])})"
