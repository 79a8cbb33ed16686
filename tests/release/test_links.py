"""A released address opens its page, with the settings that it meant.

In links.json, each ``link`` is as the released app wrote it, and never changes. Its ``state`` names what the controls
then hold; that follows a control whose values are renamed.
"""

import pandas as pd
import pytest

from tests.pages.visit import text, upload
from tests.release.examples import generated, stored
from tests.release.runs import follow

LINKS = stored("links.json")


def assert_holds(app, state):
    assert not app.error, app.error[0].value
    assert "The link's" not in text(app)
    assert {key: app.session_state[key] for key in state} == state


@pytest.mark.parametrize("case", LINKS, ids=lambda case: f"{case['link'].partition('?')[0]} {' '.join(case['state'])}")
def test_a_link_restores_its_controls(case):
    assert_holds(follow(case["link"]), case["state"])


def test_a_link_to_a_large_upload_applies_once_the_file_has_come():
    X, Y = generated(3030, seed=2)
    labels = pd.DataFrame(Y.repeat(6, axis=1)[:, :21]).add_prefix("tag").astype(str)
    labels.iloc[0, 0] = "?"
    content = pd.DataFrame(X.round(2)).add_prefix("x").join(labels).to_csv(index=False).encode()
    app = follow(
        "/?data=upload&mu1=100&mu2=100&lambda1=1&lambda2=0&unknown=absent&all_rows=true"
        "&labels_shown=Labels+21%E2%80%9321+of+21&file=large.csv" + "".join(f"&labels={name}" for name in labels)
    )
    assert "large.csv" in text(app)
    upload(app, {"large.csv": content})
    assert_holds(app, {"data": "upload", "mu1": 100, "unknown": "absent", "all_rows": True, "labels_shown": 1})


def test_a_link_to_one_of_the_papers_sets(shared_data, monkeypatch):
    monkeypatch.setenv("TRISJFSC_DATA", str(shared_data / "paper"))
    app = follow("/data?data=birds&split=file&mu1=1&mu2=0.5&lambda1=1&lambda2=0")
    assert_holds(app, {"data": "birds", "split": "file"})
    assert "645 rows" in text(app)
