"""The upload box, and the choice of label columns for files that do not name theirs."""

from dataclasses import dataclass, replace

import streamlit as st

from trisjfsc.data import Choices, DataError, Dataset, LabelChoiceNeeded, Source, load
from trisjfsc.data.origin import Origin
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.link import UPLOAD

HELP = (
    "ARFF (with its XML, and train and test parts), CSV, TSV, xlsx, MATLAB .mat or LIBSVM; also as gzip or zip. "
    "All files in the box are read together. They stay in this server's memory, and are not saved."
)


@dataclass(frozen=True, eq=False)
class Reading:
    """What came of reading the files in the box."""

    sources: tuple[Source, ...] = ()
    question: LabelChoiceNeeded | None = None  # set if the files do not say which columns are labels
    labels: tuple[str, ...] = ()
    data: Dataset | None = None
    error: DataError | None = None

    @property
    def origin(self) -> Origin:
        return Origin(UPLOAD, tuple(source.name for source in self.sources), Choices.of(self.labels or None))


def upload_box(linked_labels: list[str]) -> Reading:
    """Draw the box, and read its files if they or the choice of labels have changed."""
    files = st.file_uploader("Or upload your own", accept_multiple_files=True, key="files", help=HELP)
    state, ids = st.session_state, [file.file_id for file in files]
    if ids != state.get("file_ids"):
        reading = _read(Reading(tuple(Source(file.name, file.getvalue()) for file in files)))
        state.update(reading=reading, file_ids=ids, label_columns=_first_choice(reading, linked_labels))
    reading = state["reading"]
    if reading.question:
        chosen = st.multiselect(
            "Label columns",
            reading.question.columns,
            key="label_columns",
            help="Pick the yes/no columns to predict, or one column of tags.",
        )
        if tuple(chosen) != reading.labels:
            reading = state["reading"] = _read(replace(reading, labels=tuple(chosen)))
    return reading


def upload_messages(reading: Reading, *, in_use: bool) -> None:
    """Say why the files were refused, or why these labels were proposed."""
    if reading.error:
        together = "The files in the upload box are read together: remove any that does not belong. "
        advice = together if len(reading.sources) > 1 and not reading.question else ""
        refusal(reading.error, f"{advice}Your data and settings are as before.")
    elif reading.question and in_use and list(reading.labels) == _proposed(reading.question):
        st.info(
            f"The file leaves open which columns are labels. {literal(reading.question.reason)} "
            "If that is wrong, change **Label columns** in the sidebar.",
            icon=":material/label:",
        )


def _read(reading: Reading) -> Reading:
    if not reading.sources:
        return reading
    try:
        with st.spinner("Reading…"):
            data = load(*reading.sources, **reading.origin.choices.arguments())
        return replace(reading, data=data, error=None, question=reading.question or data.open_question)
    except LabelChoiceNeeded as question:
        unanswered = DataError(f"{reading.sources[0].name}: pick the labels under Label columns in the sidebar.")
        return replace(reading, question=question, data=None, error=unanswered)
    except DataError as error:
        return replace(reading, data=None, error=error)


def _first_choice(reading: Reading, linked_labels: list[str]) -> list[str]:
    if not reading.question:
        return []
    if linked_labels and set(linked_labels) <= set(reading.question.columns):
        return linked_labels
    return _proposed(reading.question)


def _proposed(question: LabelChoiceNeeded) -> list[str]:
    return [question.proposed] if isinstance(question.proposed, str) else list(question.proposed or [])
