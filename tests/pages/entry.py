"""AppTest draws nothing for an st.App, so it runs this script instead."""

from app import main

main()
