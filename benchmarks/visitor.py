"""A visitor without a browser, who speaks Streamlit's protocol. Twenty browsers would crowd out the server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from benchmarks.driving import Server

PATIENCE_SECONDS = 1200  # nineteen others may be ahead in the queue


@dataclass
class Visitor:
    url: str
    socket: ClientConnection
    http: requests.Session
    session_id: str = ""
    elements: list[Any] = field(default_factory=list)  # of the last run
    uploaded: list[WidgetState] = field(default_factory=list)

    def begin(self, page: str = "", query: str = "") -> None:
        """Ask for a page, and do not wait."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        message.rerun_script.widget_states.widgets.extend(self.uploaded)
        self.socket.send(message.SerializeToString())

    def open(self, page: str = "", query: str = "") -> None:
        """Wait for the whole page. Raises if it shows an error."""
        self.begin(page, query)
        while self._next("script_finished") == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        errors = [each.message for each in self.drawn("exception")]
        if errors := errors + [each.body for each in self.drawn("alert") if each.format == each.ERROR]:
            raise RuntimeError(f"/{page}: {errors}")

    def upload(self, name: str, content: bytes) -> None:
        """Put a file in the sidebar's box. The next page has it."""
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
        self.uploaded = [state]

    def ask_board(self, task: str = "frame", **request: Any) -> Any:
        """The finished answer of Explore's board, at the sidebar's values but for those given."""
        board = next(json.loads(each.json) for each in self.drawn("bidi_component") if each.id.endswith("live_board"))
        values = {key: request.pop(key, value) for key, value in board["values"].items()}
        lane = {"frame": "frame", "evidence": "queued"}.get(task, "extra")
        address = f"{self.url}/live/{lane}/{board['handle']}"
        while not (answer := self.http.post(address, json={"task": task, "values": values, **request}).json())[
            "finished"
        ]:
            pass
        return answer

    def drawn(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def wait_for_progress(self) -> None:
        """Until the run that was begun shows a progress bar."""
        self._next("new_session")
        while not self.drawn("progress"):
            self._next("delta")

    def _next(self, kind: str) -> Any:
        while True:
            message = ForwardMsg.FromString(self.socket.recv(PATIENCE_SECONDS, decode=False))
            if message.HasField("new_session"):
                self.session_id, self.elements = message.new_session.initialize.session_id, []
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
