from types import SimpleNamespace

import pytest

from trisjfsc.ui import progress


@pytest.mark.parametrize(("closes_at", "content", "steps"), [(None, b"made", 5), (2, b"", 2)])
def test_a_download_is_made_only_while_its_tab_is_open(monkeypatch, closes_at, content, steps):
    done = []

    def make():
        for step in range(5):
            progress.allow_stop()
            done.append(step)
        return b"made"

    server = SimpleNamespace(is_active_session=lambda session: session == "mine" and len(done) != closes_at)
    monkeypatch.setattr(progress, "runtime", SimpleNamespace(exists=lambda: True, get_instance=lambda: server))
    with monkeypatch.context() as during_the_run:
        during_the_run.setattr(progress, "session_id", lambda: "mine")
        download = progress.stoppable_download(make)
    assert (download(), len(done)) == (content, steps)
    progress.allow_stop()  # the thread's next work is not this visitor's
