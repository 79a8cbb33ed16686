"""Starting the app's server."""

from collections.abc import Sequence

from streamlit.web import cli

from trisjfsc.ui.assets import SITE


def serve(streamlit_options: Sequence[str]) -> None:
    """Run the app until it is interrupted. Its defaults are in .streamlit/config.toml beside app.py."""
    cli.main(["run", str(SITE / "app.py"), *streamlit_options], prog_name="streamlit")
