"""Tagged pictures: accuracy, the cost of embedding, memory, and the maps. It needs trisjfsc[pretrained]."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import numpy as np
import pandas as pd

from benchmarks.common import DATA, in_own_process, print_table, run_sections, seconds
from benchmarks.driving import chromium, served, upload
from benchmarks.serving import HELD_STEP, MOVES, wait_for_extras
from trisjfsc import Noise, Patches, TriSJFSC, load, make_trial, rainbows
from trisjfsc.data.pretrained.encoders import PICTURES, allowed_encoder
from trisjfsc.data.pretrained.store import FOLDER_VARIABLE
from trisjfsc.data.pretrained.vectors import BATCH
from trisjfsc.evaluation.opening import opening_parameters, opening_weights
from trisjfsc.evaluation.trial import Trial

SCENES = DATA / "pictures" / "scenes.zip"
N_SPLITS, N_TIMED, N_SHOWN = 5, 32, 12
_WITHOUT_PICTURES = """{
    const ask = fetch, isForPictures = options => /"task":"(pictures|patches)"/.test(options?.body ?? "");
    window.fetch = (address, options) => isForPictures(options)
        ? Promise.resolve(Response.json({finished: true, text: ""})) : ask(address, options);
}"""


def accuracy() -> None:
    data, scores = load(SCENES), []
    for seed in range(N_SPLITS):
        clean = make_trial(data, seed=seed)
        model, trials = _as_opened(clean), (clean, clean.with_noise(Noise("label", 0.3)))
        scores.append([each.score(model.fit(each.X_train, each.Y_train), "test") for each in trials])
    precisions = np.array([[score["average_precision"] for score in pair] for pair in scores]).T
    rows = zip(("Clean", "30% of the rows inverted"), precisions, strict=True)
    print_table(
        f"Average precision of TriSJFSC as the app opens it, on the test rows of {N_SPLITS} splits",
        ["Training labels", "Mean", "Least"],
        ([name, f"{values.mean():.3f}", f"{values.min():.3f}"] for name, values in rows),
    )


def overhead() -> None:
    """The network is loaded already. All else counts: reading, matching, decoding and storing."""
    import torch

    from trisjfsc.data.pretrained.networks import picture_network

    torch.set_num_threads(1)
    network = picture_network(allowed_encoder(PICTURES)[1])
    pixels = torch.randn(N_TIMED, 3, network.side, network.side, device=network.model.device)

    @torch.inference_mode()
    def forward() -> None:
        for batch in pixels.split(BATCH):
            network.model(batch).last_hidden_state.cpu()

    with _scenes(N_TIMED, 1) as file:
        times = [(seconds(forward, 1), seconds(partial(_load_anew, file), 1)) for _ in range(2)]
    bare, whole = np.min(times, axis=0) / N_TIMED
    print_table(
        "Processor time for a picture",
        ["Bare forward pass", "load", "Ratio"],
        [[f"{bare:.3f} s", f"{whole:.3f} s", f"{whole / bare:.2f}"]],
    )


def memory() -> None:
    _, spent, peak = in_own_process(_load_anew, SCENES)
    print_table("Embedding 1,000 pictures", ["Processor time", "Peak memory"], [[f"{spent:.0f} s", f"{peak:,.0f} MB"]])


def growth() -> None:
    """With the vectors in the store, so without the network, whose memory is that of one batch."""
    in_own_process(_load, SCENES)
    rows = []
    for copies in (1, 10):
        with _scenes(1000, copies) as file:
            features, _, peak = in_own_process(_load, file)
            rows.append([f"{1000 * copies:,}", *(f"{mb:.0f} MB" for mb in (file.stat().st_size / 1e6, features, peak))])
    print_table("Memory by the number of pictures", ["Pictures", "Zip file", "Dataset.X", "Peak memory"], rows)


def maps() -> None:
    data = load(SCENES)
    trial, rows = make_trial(data), data.features.iloc[:N_SHOWN]
    model = _as_opened(trial).fit(trial.X_train, trial.Y_train)
    shown = Patches.of(data.album, rows.iloc[:, 0]).prepared(trial.preparation, rows)
    weights = model.shared_coef_, model.specific_coef_
    means = sum(map(shown.of, weights), np.zeros(1)).mean(axis=(1, 2)) + model.intercept_
    error = np.abs(means - model.label_scores(shown.X)).max()
    print_table(
        f"The shared and the specific maps of {N_SHOWN} pictures, for all labels",
        ["Processor time", "Largest gap between a map's mean and the score"],
        [[f"{1000 * seconds(lambda: list(map(shown.of, weights))):.1f} ms", f"{error:.0e}"]],
    )


def likeness() -> None:
    """Do W and M look at different regions?"""
    rows = []
    for data in (load(SCENES), rainbows()):
        trial = make_trial(data)
        model, held_out = _as_opened(trial).fit(trial.X_train, trial.Y_train), trial.test_rows
        shown = data.features.iloc[held_out[:: len(held_out) // N_TIMED][:N_TIMED]]
        maps = Patches.of(data.album, shown.iloc[:, 0]).prepared(trial.preparation, shown)
        shared, specific = (maps.of(each).T for each in (model.shared_coef_, model.specific_coef_))
        each = [
            np.asarray(np.corrcoef(one.ravel(), other.ravel()))[0, 1]
            for one, other in zip(shared, specific, strict=True)
        ]
        rows.append([data.name, f"{min(each):.2f} to {max(each):.2f}"])
    print_table(f"Correlation of a label's two maps, on {N_TIMED} held-out pictures", ["Data", "By label"], rows)


def drag() -> None:
    """Two visitors of one server take the same steps in turn. The second's requests for pictures get none."""
    with chromium() as browser, served() as server:
        pages = [browser.new_page(viewport={"width": 1440, "height": 1200}) for _ in range(2)]
        pages[1].add_init_script(_WITHOUT_PICTURES)
        for page in pages:
            page.set_default_timeout(600_000)
            page.goto(server.url)
            upload(page, SCENES)
            page.locator(".board .heatmap", has_text="of 384").first.wait_for()
            wait_for_extras(page)
        pages[0].locator(".heatmap image").first.wait_for()
        waits: list[list[float]] = [[], []]
        for turn, move in enumerate(MOVES * 2):
            for place in (turn % 2, 1 - turn % 2):  # the first solves, and the second finds that in the cache
                waits[place].append(pages[place].evaluate(HELD_STEP, move)[1])
    rows = []
    for title, first in (("Solved anew", 0), ("Solved before", 1)):
        mapped, plain = np.median(waits[0][first::2]), np.median(waits[1][1 - first :: 2])
        rows.append([title, f"{1e3 * mapped:.0f} ms", f"{1e3 * plain:.0f} ms", f"{mapped / plain:.2f}"])
    columns = ["Frame", "With maps", "Without", "Ratio"]
    print_table(f"From input to the paint of the certified frame: medians of {len(MOVES)} steps", columns, rows)


def _as_opened(clean: Trial) -> TriSJFSC:
    model = TriSJFSC(row_weights=opening_weights(clean), scale=False)
    return model.set_params(**asdict(opening_parameters(clean, model.problem(clean.X_train, clean.Y_train))))


def _load(file: Path) -> float:
    """The megabytes of the features."""
    return load(file).X.nbytes / 1e6


def _load_anew(file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, {FOLDER_VARIABLE: folder}):
        load(file)


@contextmanager
def _scenes(count: int, copies: int) -> Iterator[Path]:
    """A zip file of the first scenes, each several times under other names."""
    with tempfile.TemporaryDirectory() as folder, ZipFile(SCENES) as scenes:
        table = pd.read_csv(io.BytesIO(scenes.read("labels.csv")), index_col=0).iloc[:count]
        with ZipFile(file := Path(folder) / "scenes.zip", "w") as archive:
            tables = [table.rename(index=f"{copy}-{{}}".format) for copy in range(copies)]
            archive.writestr("labels.csv", pd.concat(tables).to_csv())
            for copy in tables:
                for name, own in zip(copy.index, table.index, strict=True):
                    archive.writestr(name, scenes.read(f"images/{own}"))
        yield file


if __name__ == "__main__":
    run_sections(accuracy, overhead, memory, growth, maps, likeness, drag)
