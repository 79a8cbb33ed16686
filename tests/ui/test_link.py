import pytest

from tests.pages.visit import go_to, run, visit
from trisjfsc.ui.link import TOGGLE
from trisjfsc.ui.link_table import parsed


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        ("20%", [0.0, 0.2], 0.2),
        ("0.19", [0.0, 0.2], 0.2),
        ("TRUE", TOGGLE, True),
        ("map", {"Map of rows": "map"}, "Map of rows"),
        *((text, range(1, 11), None) for text in ("inf", "nan", "", "11", "1e999", "%")),
    ],
)
def test_a_links_text_gives_an_option_or_nothing(text, options, value):
    assert parsed(text, options) == value


def test_a_released_spelling_is_written_back_as_a_stable_key():
    app = visit("data", data="regions", show="Map of rows")
    assert app.query_params["show"] in ("map", ["map"])


def test_a_control_survives_another_page_and_yields_to_new_data():
    app = visit("compression", codes="6", regressor="joint")
    go_to(go_to(app, "data"), "compression")
    assert app.session_state["codes"] == 6
    app.selectbox(key="data").set_value("regions")
    assert run(app).session_state["codes"] == 1


def test_new_data_sets_again_only_the_controls_that_it_rewords():
    """To set a control is to undo what the visitor has done to it since the run began."""
    app = visit(planted="true")
    app.selectbox(key="data").set_value("digits")
    run(app)
    assert app.selectbox(key="features_shown").proto.set_value
    assert not app.toggle(key="overlay").proto.set_value
