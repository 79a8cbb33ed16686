"""A visitor without a browser, who speaks Streamlit's protocol. Twenty browsers would crowd out the server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, parse_qsl, urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from benchmarks.driving import Server
from trisjfsc.ui.link import STAMP
from trisjfsc.ui.link_table import SHARED

PATIENCE_SECONDS = 1200  # nineteen others may be ahead in the queue


@dataclass
class Visitor:
    url: str
    socket: ClientConnection
    http: requests.Session
    session_id: str = ""
    page: str = ""
    query: str = ""  # as the server last wrote it
    arrivals: int = 0
    elements: list[Any] = field(default_factory=list)  # of the last run
    states: dict[str, WidgetState] = field(default_factory=dict)  # of the upload box, and of the browser's store

    def begin(self, page: str = "", query: str = "") -> None:
        """Go to a page with the sidebar as it is, but for ``query``, and do not wait."""
        self.page, self.arrivals = page, self.arrivals + 1
        shared = [(key, text) for key, text in parse_qsl(self.query) if key in SHARED and key not in parse_qs(query)]
        self.query = urlencode([*shared, *parse_qsl(query), (STAMP, f"{self.arrivals}.0")])
        self._rerun()

    def open(self, page: str = "", query: str = "") -> None:
        """Wait for the whole page, on all rows if it asks. Raises if it shows an error."""
        self.begin(page, query)
        self._finish()
        if "store" not in self.states:  # some pages wait for it
            report = json.dumps({"report": {"number": 1, "items": []}})
            self.states["store"] = WidgetState(id=self._find("bidi_component", "live_kept").id, json_value=report)
            self.press()
        if any(each.id.endswith("whole_data") for each in self.drawn("button")):
            self.press("whole_data")

    def press(self, *keys: str) -> None:
        """Run the page again, with these buttons pressed."""
        self._rerun(*(WidgetState(id=self._find("button", key).id, trigger_value=True) for key in keys))
        self._finish()

    def upload(self, name: str, content: bytes) -> None:
        """Put a file in the sidebar's box. The page then runs with it."""
        self.send_file(name, content)
        self.press()

    def send_file(self, name: str, content: bytes) -> None:
        """The upload alone. The next run of the page has the file."""
        message = BackMsg()
        message.file_urls_request.session_id = self.session_id
        message.file_urls_request.file_names.append(name)
        self.socket.send(message.SerializeToString())
        place = self._next("file_urls_response").file_urls[0]
        self.http.get(f"{self.url}/_stcore/health")  # sets the cookie
        token = {"X-Xsrftoken": str(self.http.cookies["_streamlit_xsrf"])}
        self.http.put(self.url + place.upload_url, files={"file": (name, content)}, headers=token).raise_for_status()
        state = WidgetState(id=next(box.id for box in self.drawn("file_uploader") if "-files_" in box.id))
        files = state.file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(content), file_id=place.file_id, file_urls=place)
        self.states["files"] = state

    def script(self, key: str) -> Any:
        """What the page gave the browser script of this key."""
        return json.loads(self._find("bidi_component", f"live_{key}").json)

    def ask(self, script: str, lane: str, **question: Any) -> Any:
        """The finished answer to a script's question."""
        address, answer = f"{self.url}/live/{lane}/{self.script(script)['handle']}", {"finished": False}
        while not answer.get("finished", True):
            if "error" in (answer := self.http.post(address, json=question).json()):
                raise RuntimeError(f"/{self.page}: {answer['error']}")
        return answer

    def ask_board(self, task: str = "frame", **request: Any) -> Any:
        """That of Explore's board, at the sidebar's values but for those given."""
        shown = self.script("board")
        values = {key: request.pop(key, shown["values"][key]) for key in shown["steps"]}
        lane = {"frame": "frame", "evidence": "queued", "pictures": "queued"}.get(task, "extra")
        return self.ask("board", lane, task=task, values=values, **request)

    def drawn(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def wait_for_progress(self) -> None:
        """Until the run that was begun shows a progress bar."""
        self._next("new_session")
        while not self.drawn("progress"):
            self._next("delta")

    def _find(self, kind: str, key: str) -> Any:
        if found := [each for each in self.drawn(kind) if each.id.endswith(key)]:
            return found[0]
        raise LookupError(f"/{self.page} has no {key}.")

    def _rerun(self, *triggers: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.widget_states.widgets.extend([*self.states.values(), *triggers])
        self.socket.send(message.SerializeToString())

    def _finish(self) -> None:
        while self._next("script_finished") == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        errors = [each.message for each in self.drawn("exception")]
        if errors := errors + [each.body for each in self.drawn("alert") if each.format == each.ERROR]:
            raise RuntimeError(f"/{self.page}: {errors}")

    def _next(self, kind: str) -> Any:
        while True:
            message = ForwardMsg.FromString(self.socket.recv(PATIENCE_SECONDS, decode=False))
            if message.HasField("new_session"):
                self.session_id, self.elements = message.new_session.initialize.session_id, []
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            if message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            if message.WhichOneof("type") == kind:
                return getattr(message, kind)


@contextmanager
def visiting(server: Server) -> Iterator[Visitor]:
    """A new visitor, whose tab is closed at the end."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    patience: Any = {"open_timeout": PATIENCE_SECONDS, "ping_interval": None, "max_size": None, "max_queue": None}
    with connect(address, proxy=None, **patience) as socket, requests.Session() as http:
        http.trust_env = False  # loopback needs no proxy
        yield Visitor(server.url, socket, http)
