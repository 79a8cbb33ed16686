"""Which half of the held-out rows a page scores on."""

import streamlit as st

from trisjfsc.evaluation.trial import Subset
from trisjfsc.ui.link import TOGGLE, linked, linked_value


def subset_choice() -> None:
    st.toggle(
        "Show test rows",
        key=linked("test_rows", TOGGLE, False),
        help="The held-out rows are halved. Tune on the validation half, and look at the test half last.",
    )


def shown_subset() -> Subset:
    return "test" if linked_value("test_rows", TOGGLE, False) else "validation"


def warn_of_test_rows(*, resplit: bool = False) -> None:
    """``resplit``: whether the page draws further splits."""
    if shown_subset() == "test":
        shared = " Each split is drawn anew, so its test rows may be validation rows of another." if resplit else ""
        st.warning(
            f"These are test scores. If you choose settings by them, they are no longer a fair estimate.{shared}"
        )
