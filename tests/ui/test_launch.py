import pytest

from trisjfsc.ui import launch

LOCAL = {
    "server.address": "127.0.0.1",
    "server.port": 8600,
    "server.headless": False,
    "server.baseUrlPath": "",
    "server.allowedHosts": ["127.0.0.1", "[::1]"],
}


@pytest.mark.parametrize(
    ("options", "opened"),
    [
        ({}, ["http://127.0.0.1:8600/"]),
        ({"server.address": "::1", "server.baseUrlPath": "/course/app/"}, ["http://[::1]:8600/course/app/"]),
        ({"server.headless": True}, []),
        ({"server.allowedHosts": ["proxy.example"]}, []),
        ({"server.address": "0.0.0.0"}, []),
    ],
)
def test_only_a_local_server_opens_a_browser(monkeypatch, options, opened):
    urls = []
    monkeypatch.setattr(launch.webbrowser, "open", urls.append)
    monkeypatch.setattr(launch.threading.Thread, "start", launch.threading.Thread.run)
    monkeypatch.setattr(launch.st, "get_option", (LOCAL | options).get)
    launch.open_browser()
    assert urls == opened


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"server.address": "0.0.0.0", "server.allowedHosts": []}, ["*"]),
        ({"server.address": "0.0.0.0", "server.allowedHosts": ["class.example"]}, ["class.example"]),
        ({"server.allowedHosts": ["proxy.example"]}, ["proxy.example"]),
    ],
)
def test_a_hosted_server_answers_to_any_name_or_to_those_given(monkeypatch, options, names):
    monkeypatch.setattr(launch.st, "get_option", (LOCAL | options).get)
    assert launch.host_check().args == (names,)
