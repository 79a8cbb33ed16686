import pytest

from tests.pages.visit import charts, run, visit
from trisjfsc.ui.learn.lessons import LESSONS


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_opens_explore_at_its_setting(lesson):
    app = visit("learn", lesson=LESSONS[lesson][0], data="digits", share="0.45")
    assert charts(app)
    app.session_state["lesson"] = LESSONS[lesson][0]
    app.button(key="open").click()
    assert "channel_board" in run(app).session_state
    assert app.session_state["data"] == {"enhancement": "regions", "compression": "digits"}.get(lesson, "demo")
    assert app.session_state["share"] < 0.45
