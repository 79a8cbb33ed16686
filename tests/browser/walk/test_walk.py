"""A seeded random walk through the app, against a model of what the visitor did.

For a long one: WALK_SEEDS="1 2 3" WALK_STEPS=200 pytest tests/browser/walk
"""

import os
from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.driving import PATIENCE_SECONDS, served, settle
from tests.browser.walk.checks import CHECKS
from tests.browser.walk.model import Entry, Model
from tests.browser.walk.steps import STEPS
from trisjfsc.evaluation.settings import Settings

SEEDS = os.environ.get("WALK_SEEDS", "0").split()
N_STEPS = int(os.environ.get("WALK_STEPS", len(STEPS) + 6))
LINK = "?data=regions&noise=label&share=0.2&seed=3&k=7&mu1=1&mu2=0.8&lambda1=1&lambda2=0.02"
LINKED = Settings(noise_kind="label", share=0.2, seed=3, n_neighbors=7, mu1=1.0, mu2=0.8, lambda1=1.0, lambda2=0.02)
NOTE_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this); } };"""


class Walk:
    def __init__(self, page, servers, seed):
        self.page, self.servers, self.random = page, servers, Random(seed)
        self.server = servers.enter_context(served())
        self.model = Model([Entry("explore", "regions", LINKED)])
        self.model.move(0)
        self.deck, self.taken, self.errors = [], [], []
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.add_init_script(NOTE_SOCKETS)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(f"{self.server.url}/{LINK}")

    def take_step(self):
        """Steps are dealt from a shuffled deck, so that a short walk meets every kind."""
        while not (possible := [step for step in self.deck if STEPS[step](self.model)]):
            self.deck += self.random.sample(list(STEPS), len(STEPS))
        self.deck.remove(possible[0])
        self.taken.append(possible[0].__name__)
        print(len(self.taken), self.taken[-1], self.model.now.page, flush=True)
        possible[0](self)

    def check(self):
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        for _ in ("on its way", "at rest"):
            for check in CHECKS:
                check(self.page, self.model)
            settle(self.page)
        assert not self.errors + self.page.get_by_test_id("stException").all_inner_texts()

    def restart(self):
        self.servers.close()
        expect(self.page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        self.server = self.servers.enter_context(served(port=self.server.port))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_page_agrees_with_what_the_visitor_did(browser, seed):
    with ExitStack() as servers, browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        walk = Walk(context.new_page(), servers, seed)
        walk.check()
        for _ in range(N_STEPS):
            walk.take_step()
            walk.check()
