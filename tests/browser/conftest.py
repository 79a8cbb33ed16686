import pytest
from playwright.sync_api import expect

from benchmarks.driving import CHROMIUM, PATIENCE_SECONDS, chromium, served, settle
from tests.needs import missing

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        missing("no chromium on PATH, and CHROMIUM does not name one")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with served() as server:
        yield server


@pytest.fixture(scope="package")
def context(browser):
    """One for all tests, so that Streamlit's scripts are fetched and compiled once. Each test is a new visitor."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(1000 * PATIENCE_SECONDS)
    return context


@pytest.fixture
def open_app(context, server):
    """Opens a path in a new tab. A console error, or a request to another host, fails the test."""
    faults, servers = [], set()

    def watch(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            faults.append(f"request to {request.url}")

    def note(message):
        # On a deep link, Streamlit looks for its server below that path before it looks at the root.
        # And a request for a frame lapses when the page changes its view meanwhile.
        expected = "/_stcore/" in message.location["url"] or "status of 410" in message.text
        if message.type == "error" and not expected:
            faults.append(message.text)

    def open_path(path="", url=server.url, wait=True):
        page = context.new_page()
        servers.add(url)
        page.on("request", watch)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{url}/{path}")
        if wait:
            settle(page)
        return page

    yield open_path
    faults += [text for page in context.pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in context.pages:
        page.close()
    forgetting = context.new_cdp_session(page := context.new_page())
    for url in servers:
        forgetting.send("Storage.clearDataForOrigin", {"origin": url, "storageTypes": "indexeddb,local_storage"})
    page.close()
    assert not faults
