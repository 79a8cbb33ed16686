import pytest

from trisjfsc.ui.kept import Store


def report(store, number, items, written=0):
    store.take_report({"number": number, "items": items, "session": store.writes()["session"], "written": written})


def test_a_write_changes_only_its_entries_and_an_empty_item_is_gone():
    store = Store()
    report(store, 1, [["pin", "a", {"x": "1", "y": "2"}], ["pin", "b", {"x": "3"}]])
    store.write("pin", "a", "A", {"x": None, "z": "4"})
    store.write("pin", "b", "B", {"x": None})
    assert store.items("pin") == {"a": {"y": "2", "z": "4"}}


def test_a_report_that_crossed_a_write_does_not_take_it_back():
    store = Store()
    store.write("pin", "a", "A", {"x": "1"})
    report(store, 1, [["pin", "b", {"x": "2"}]])
    assert store.items("pin") == {"a": {"x": "1"}, "b": {"x": "2"}}
    report(store, 2, [], written=1)  # the visitor has cleared both
    assert store.items("pin") == {}
    assert store.writes()["patches"] == []


def test_a_write_is_sent_until_this_session_hears_that_it_arrived():
    store = Store()
    store.write("pin", "a", "A", {"x": "1"})
    session = store.writes()["session"]
    assert len(store.writes({"session": "an earlier one", "written": 5})["patches"]) == 1
    assert store.writes({"session": session, "written": 1})["patches"] == []


@pytest.mark.parametrize("said", [None, [], {"number": "x"}, {"number": 1, "items": [["pin", "a", 3]]}])
def test_a_damaged_report_is_not_heard(said):
    store = Store()
    store.take_report(said)
    assert not store.heard
