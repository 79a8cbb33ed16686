"""Starting the app's server: the names that it answers to, and the browser that it opens."""

import threading
import webbrowser
from collections.abc import Sequence

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from streamlit import config
from streamlit.web import cli

from trisjfsc.figures.site import SITE

LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "localhost", "::1": "[::1]"}  # each address, as a URL spells it
COMMUNITY_CLOUD = "*.streamlit.app"  # its proxy reaches the app on loopback, and only Streamlit can point these names


def serve(streamlit_options: Sequence[str]) -> None:
    """Run the app until it is interrupted. Its defaults are in .streamlit/config.toml beside app.py."""
    cli.main(["run", str(SITE / "app.py"), *streamlit_options], prog_name="streamlit")


def base_path() -> str:
    """What precedes a page's name in its address: "", or such as "/course/app"."""
    return "".join(f"/{part}" for part in st.get_option("server.baseUrlPath").split("/") if part)


def host_check() -> Middleware:
    """Refuses requests for other names than ``server.allowedHosts``. Streamlit checks only its WebSocket.

    Any site could point its name at 127.0.0.1, and so use a local server from the visitor's browser (DNS rebinding).
    The default is not in config.toml, where it would also shut out a class that was let in by ``server.address``.
    """
    if not st.get_option("server.allowedHosts") and st.get_option("server.address") in LOOPBACK:
        names = {*LOOPBACK, *LOOPBACK.values(), st.get_option("browser.serverAddress"), COMMUNITY_CLOUD}
        config.set_option("server.allowedHosts", sorted(names))
    return Middleware(TrustedHostMiddleware, st.get_option("server.allowedHosts") or ["*"], www_redirect=False)


def open_browser() -> None:
    """Show a local server to the one who started it. Streamlit does that for a script, but not for an ``st.App``."""
    host = LOOPBACK.get(st.get_option("server.address"))
    if host in st.get_option("server.allowedHosts") and not st.get_option("server.headless"):
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        url = f"{scheme}://{host}:{st.get_option('server.port')}{base_path()}/"
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # it may wait for the browser
