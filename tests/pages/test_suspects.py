import re

import pytest

from tests.pages.visit import text, visit
from trisjfsc import Noise
from trisjfsc.evaluation.noise import noisy_labels


def test_clean_data_has_no_suspects():
    view = visit("suspects").session_state["channel_queue"].answer({"task": "show"})
    assert "gives only the order" in view["progress"]["outlook"]
    assert not view["canSample"]
    assert "None of the 600 rows" in text(visit("suspects", check="features"))


@pytest.mark.parametrize("kind", ["missing", "extra", "swap"])
def test_injected_wrong_tags_are_counted(kind):
    app = visit("suspects", noise=kind, share="0.2")
    data, noise = app.session_state["workspace"].data, Noise(kind, 0.2)
    found, injected = map(int, re.search(r"Found (\d+) of (\d+) injected", text(app)).groups())
    assert 0 < found <= injected == (noisy_labels(data.Y, noise, 0)[0] != data.Y).sum()


def test_a_link_names_the_odd_row_to_show():
    ranking, beside = (table.value for table in visit("suspects", check="features", rank="3").dataframe)
    assert beside["Row"].iloc[0] == ranking["Row"].iloc[2]
