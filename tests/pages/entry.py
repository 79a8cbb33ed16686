"""AppTest draws nothing for an st.App, so it runs this script instead."""

from app import main
from trisjfsc.ui.kept import store

store().take_report({"number": 1, "items": []})  # as a new visitor's browser does
main()
