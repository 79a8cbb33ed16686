"""Asking Explore's live board what its script would."""

from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS


def ask(app, task="frame", **request):
    """The finished answer, at the sidebar's values but for those given."""
    values = {key: request.pop(key, app.session_state[key]) for key in LIVE_SLIDERS}
    while True:
        answer = app.session_state["channel_board"].answer({"task": task, "values": values, **request})
        if answer["finished"]:
            return answer
