"""A seeded random walk through the app, against a model of what the visitor did.

A round takes every kind of step. For a long walk: WALK_SEEDS="1 2 3" WALK_ROUNDS=5 pytest tests/browser/walk
"""

import os
from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.driving import PATIENCE_SECONDS, served, settle
from tests.browser.walk.checks import CHECKS
from tests.browser.walk.model import Entry, Model
from tests.browser.walk.steps import STEPS, towards
from trisjfsc.evaluation.settings import Settings

SEEDS = os.environ.get("WALK_SEEDS", "0").split()
N_ROUNDS = int(os.environ.get("WALK_ROUNDS", "1"))
LINK = "?data=regions&noise=label&share=0.2&seed=3&k=7&mu1=1&mu2=0.8&lambda1=1&lambda2=0.02"
LINKED = Settings(noise_kind="label", share=0.2, seed=3, n_neighbors=7, mu1=1.0, mu2=0.8, lambda1=1.0, lambda2=0.02)
NOTE_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this); } };"""


class Walk:
    def __init__(self, context, servers, seed):
        self.context, self.servers, self.random, self.errors = context, servers, Random(seed), []
        self.server = servers.enter_context(served())
        self.model = Model([Entry("explore", "regions", LINKED)])
        self.model.move(0)
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.add_init_script(NOTE_SOCKETS)
        context.on("weberror", lambda error: self.errors.append(error.error))
        self.open_tab(f"{self.server.url}/{LINK}")

    def open_tab(self, address):
        self.page = self.context.new_page()
        self.page.goto(address)

    def take_round(self):
        """Deals from a shuffled deck: the first step that is possible, or else one that leads to the first."""
        deck = self.random.sample(list(STEPS), len(STEPS))
        while deck:
            step = next((each for each in deck if towards(each, self.model) is each), towards(deck[0], self.model))
            if step in deck:
                deck.remove(step)
            print(self.model.now.page, getattr(step, "func", step).__name__, flush=True)  # shown on a failure
            step(self)
            self.check()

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
        walk = Walk(context, servers, seed)
        walk.check()
        for _ in range(N_ROUNDS):
            walk.take_round()
