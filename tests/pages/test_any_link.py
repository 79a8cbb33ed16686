"""Whatever an address holds, its page opens."""

import json
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.hostile import damaged, texts
from tests.pages.visit import PAGES, address, run, visit
from trisjfsc.data import PAPER_SETS, DataError, Edits
from trisjfsc.data.migrations import SHOWN_TEXTS, stable_text
from trisjfsc.ui.link_table import OPTIONS, parsed, read_settings, spelled
from trisjfsc.ui.sidebar.named_files import read_choices

CHOICES = Edits.of("tags", roles={"store": "category"}, key="item", label_values={"R": 1, "?": None}, sheet="2025")
DATA = [name for name in OPTIONS["data"] if name not in [*PAPER_SETS, "digits"]]  # small, and not fetched
choices = damaged(json.loads(CHOICES.to_json())).map(lambda value: f"1:{json.dumps(value)}") | texts


def values_for(options):
    return texts | st.sampled_from(list(options) or [""]).map(lambda value: spelled(value, options))


@given(st.dictionaries(st.sampled_from(list(OPTIONS)), texts, min_size=len(OPTIONS)))
def test_each_setting_is_an_option_or_gets_a_note(query):
    values, notes = read_settings(query)
    for key in query:
        assert values[key] in OPTIONS[key] if key in values else any(f"{key}=" in note for note in notes)


@given(st.sampled_from([*SHOWN_TEXTS, "features_shown", "labels_shown"]), texts, st.sampled_from(["", "Features "]))
def test_a_released_key_with_any_text_gives_a_page_or_nothing(key, text, start):
    assert parsed(stable_text(key, f"{start}{text}–{text}"), range(3)) in (None, 0, 1, 2)


@given(choices)
def test_damaged_choices_are_refused_or_can_be_written_again(text):
    with suppress(DataError):
        read = read_choices(text)
        assert Edits.from_json(read.to_json()) == read


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_whatever_its_keys_hold(page, controls):
    app = visit(page, data="regions")
    titles = {tab.label for tab in app.tabs}
    for key, view in [(key, view) for key, (options, _) in controls.items() for view in options if view in titles]:
        app.session_state[key] = view
        run(app)
    free_texts = {key: damaged(value) | texts for key, value in address(app).items()}
    sidebar = {key: values_for(options) for key, options in OPTIONS.items() if key not in ("data", "seed")}
    keys = free_texts | sidebar | {key: values_for(options) for key, (options, _) in controls.items()}
    pin = st.fixed_dictionaries(sidebar | {"on": st.just(app.session_state["workspace"].data.fingerprint[:8])})
    keys |= {
        "seed": texts,
        "pin": pin.map(urlencode),
        "choices": choices,
        "schema": texts,
        "file": texts,
        "digest": texts,
        "search": texts,
        "points": texts,
        "probs": st.just("") | texts,
        "probs_digest": texts,
    }
    keys["data"] = st.just("regions") | st.sampled_from(DATA) | texts

    @settings(max_examples=settings().max_examples // 10, suppress_health_check=list(HealthCheck))
    @given(st.fixed_dictionaries({key: st.lists(each.map(str), min_size=1, max_size=2) for key, each in keys.items()}))
    def opens(query):
        opened = visit(page, **query)
        assert opened.session_state["workspace"] or opened.info or opened.error

    opens()


@pytest.mark.parametrize(("page", "view"), [("robustness", {}), ("compare", {"comparison": "methods"})])
def test_endless_splits_give_the_usual_number(page, view, controls):
    assert visit(page, data="regions", splits="inf", **view).session_state["splits"] == 3
