"""Firefox, through geckodriver's WebDriver protocol. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from benchmarks.driving import PATIENCE_SECONDS
from tests.needs import missing

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the protocol's key for a reference to an element
LOOPBACK_ONLY = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, port):
        self._port, self._path = port, ""
        options = {"args": ["-headless", "--width=1440", "--height=1000"], "prefs": LOOPBACK_ONLY}
        wanted = {"moz:firefoxOptions": options, "timeouts": {"implicit": 1000 * PATIENCE_SECONDS}}
        self._path = f"/{self.send('', {'capabilities': {'alwaysMatch': wanted}})['sessionId']}"

    def send(self, command, body=None, method="POST"):
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            content = json.dumps(body or {}) if method == "POST" else None
            connection.request(method, f"/session{self._path}{command}", content)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def open(self, url):
        self.send("/url", {"url": url})

    def find(self, selector):
        return self.send("/element", {"using": "css selector", "value": selector})

    def click(self, selector):
        self.send(f"/element/{self.find(selector)[ELEMENT]}/click")

    def type(self, selector, text):
        self.send(f"/element/{self.find(selector)[ELEMENT]}/value", {"text": text})

    def value(self, expression):
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.value(expression)):
            assert time.monotonic() < deadline, f"{expression}\n{self.value('document.body.innerText')}"
            time.sleep(0.05)
        return value

    def wait_for_text(self, text):
        self.wait_for(f"document.body.innerText.includes({json.dumps(text)})")

    def mouse(self, *actions):
        self.send("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": list(actions)}]})


@contextmanager
def firefox():
    binary, driver = map(shutil.which, ("firefox", "geckodriver"))
    if not (binary and driver):
        missing("no firefox and geckodriver on PATH")
    command = [driver, "--port=0", f"--binary={binary}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            browser = Firefox(int(process.stdout.readline().rpartition(":")[2]))  # "Listening on 127.0.0.1:port"
            try:
                yield browser
            finally:
                browser.send("", method="DELETE")
        finally:
            process.kill()
