"""One set of generated answers, in the shapes of ten tools' exports, each with the tool's own columns around it."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import openpyxl

from trisjfsc.data import Source
from trisjfsc.data.arrays import Floats

N_ROWS = 150
MODES = ["bike", "bus", "car", "tram"]
WORDED = ["Bike (own, or hired)", "Bus", "Car, van or taxi", "Tram / light rail"]
_RANDOM = np.random.default_rng(7)
Y = (_RANDOM.random((N_ROWS, 4)) < 0.4).astype(float)
AGES = _RANDOM.integers(18, 80, N_ROWS).tolist()
AREAS = _RANDOM.choice(["city", "town", "village"], N_ROWS).tolist()
_SENTENCE = "we were late again, the road was wet and long but home is near so it took an hour or less"
TEXTS = [" ".join(_RANDOM.choice(_SENTENCE.split(), _RANDOM.integers(6, 18))).capitalize() for _ in Y]
_ERRS = _RANDOM.integers(0, 20, Y.shape)
VOTES = [np.abs(Y - (rater == _ERRS)) for rater in range(3)]
ROWS, PAIRS = range(N_ROWS), [(row, rater) for row in range(N_ROWS) for rater in range(3)]


class Export(NamedTuple):
    file: Source
    features: set[str]  # the columns to learn from
    Y: Floats = Y
    may_use: frozenset[str] = frozenset()  # harmless, whether they are used or not


def _chosen(row: Floats, names: Sequence[str] = MODES) -> list[str]:
    return [name for name, bit in zip(names, row, strict=True) if bit]


def _hash(*parts: object, length: int = 30) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:length]


def _time(row: int, pattern: str = "2025-03-{:02} 10:{:02}:11") -> str:
    return pattern.format(row % 28 + 1, row % 60)


def _csv(name: str, records: Iterable[dict[str, object]], separator: str = ",") -> Source:
    records = list(records)
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return Source(name, text.getvalue().encode("utf-8-sig"))


def microsoft_forms() -> Export:
    book = openpyxl.Workbook()
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Last modified time", "Your age", "Your area"]
    book.active.append([*header, "How do you get to work?\xa0", "Anything else?"])
    for row in ROWS:
        answer = "".join(f"{name};" for name in _chosen(Y[row], WORDED)[:: 1 if row % 3 else -1])
        remark = TEXTS[row] if row % 9 == 0 else None
        start = [row + 1, _time(row), _time(row + 1), "anonymous", None, None]
        book.active.append([*start, str(AGES[row]), AREAS[row], answer or None, remark])
    book.save(content := io.BytesIO())
    return Export(Source("Travel(1-150).xlsx", content.getvalue()), {"Your age", "Your area"})


def zotero() -> Export:
    def record(row: int) -> dict[str, object]:
        return {
            "Key": _hash(row, length=8).upper(),
            "Item Type": ["journalArticle", "book"][row % 7 == 0],
            "Publication Year": 1990 + AGES[row] // 3,
            "Author": "; ".join(f"Name{(row * k) % 97}, A." for k in range(1, 2 + row % 3)),
            "Title": TEXTS[row][:60],
            "ISSN": f"{1000 + row % 19}-{4000 + row % 19}",
            "DOI": f"10.1000/{_hash(row, length=7)}" if row % 4 else "",
            "Url": f"https://example.org/{row}" if row % 2 else "",
            "Abstract Note": " ".join(TEXTS[row - k] for k in range(4)) if row % 5 else "",
            "Date": ["2019", "2020-03", "2021-04-05"][row % 3],
            "Date Added": _time(row),
            "Pages": f"{row + 3}-{row + 20}",
            "Num Pages": "",
            "Issue": row % 6 + 1,
            "Volume": AGES[row - 1],
            "Series": "",
            "File Attachments": f"C:\\Users\\me\\Zotero\\storage\\{_hash(row, length=8)}\\{TEXTS[row][:40]}.pdf",
            "Manual Tags": "; ".join(_chosen(Y[row], ["Bicycling", "Buses", "Cars, Private", "Light rail"])),
            "Automatic Tags": "",
            "Editor": "",
        }

    may_use = frozenset({"Item Type", "Publication Year", "Issue", "Volume", "Author"})
    return Export(_csv("My Library.csv", map(record, ROWS)), {"Title", "Abstract Note"}, may_use=may_use)


def mturk() -> Export:
    def record(row: int, rater: int) -> dict[str, object]:
        worker, is_rejected = (row + rater * 3) % 11, rater == 3
        return {
            "HITId": _hash(row).upper(),
            "HITTypeId": _hash(),
            "Title": "Tag a short text",
            "Keywords": "text, tagging, travel",
            "Reward": "$0.05",
            "CreationTime": _time(row // 50, "Mon Mar {:02} 10:{:02}:11 PST 2025"),
            "MaxAssignments": 3,
            "AssignmentId": _hash(row, rater).upper(),
            "WorkerId": f"A{_hash(worker, length=12).upper()}",
            "AssignmentStatus": "Rejected" if is_rejected else "Approved",
            "SubmitTime": _time(row + rater, "Tue Mar {:02} 11:{:02}:11 PST 2025"),
            "RequesterFeedback": "Off the task" if is_rejected else "",
            "WorkTimeInSeconds": 10 + (row * 7 + rater * 31) % 200,
            "LifetimeApprovalRate": f"{90 + worker}% ({90 + worker}/100)",
            "Input.text": TEXTS[row],
            "Answer.modes": "|".join(_chosen(1 - Y[row] if is_rejected else VOTES[rater][row])) or "none",
            "Approve": "",
            "Reject": "",
        }

    pairs = sorted([*PAIRS, *((row, 3) for row in ROWS[::10])])
    return Export(_csv("Batch_1_batch_results.csv", (record(*pair) for pair in pairs)), {"Input.text"})


def limesurvey() -> Export:
    is_unasked = np.arange(N_ROWS) % 15 == 0

    def record(row: int) -> dict[str, object]:
        answers = ["N/A" if is_unasked[row] else "Yes" if bit else "No" for bit in Y[row]]
        return {
            "Response ID": 3 * row + 1,
            "Date submitted": _time(row),
            "Last page": 2 + row % 2,
            "Start language": "en",
            "Seed": int(_hash(row, length=7), 16),
            "Age": f"{AGES[row]}.0000000000",
            "Do you work?": "No" if is_unasked[row] else "Yes",
            **{f"How do you get to work? [{name}]": answer for name, answer in zip(WORDED, answers, strict=True)},
            "How do you get to work? [Other]": {4: "on foot", 50: "ferry"}.get(row, ""),
            "Which pets do you have? [Cat]": ["Yes", "No"][row % 3 > 0],
            "Which pets do you have? [Dog]": ["Yes", "No"][row % 4 > 0],
            "Total time": 60 + row * 37 % 300 / 7,
            "Group time: Travel": 20 + row * 11 % 90 / 7,
        }

    features = {"Age", "Do you work?", "Which pets do you have? [Cat]", "Which pets do you have? [Dog]"}
    return Export(
        _csv("results-survey1.csv", map(record, ROWS), ";"), features, np.where(is_unasked[:, None], np.nan, Y)
    )


def label_studio() -> Export:
    def record(row: int, rater: int) -> dict[str, object]:
        tags = _chosen(VOTES[rater][row])
        return {
            "annotation_id": 1 + rater * N_ROWS + row,
            "annotator": rater + 1,
            "created_at": _time(row + rater, "2025-03-{:02}T10:{:02}:11.123456Z"),
            "id": 500 + row,
            "lead_time": 2 + (row * 13 + rater * 5) % 97 / 9,
            "modes": json.dumps({"choices": tags}) if len(tags) > 1 else "".join(tags),
            "text": TEXTS[row],
            "updated_at": _time(row + rater, "2025-03-{:02}T10:{:02}:12.123456Z"),
        }

    return Export(_csv("project-1-at-2025.csv", (record(*pair) for pair in PAIRS)), {"text"})


def prodigy() -> Export:
    def record(row: int, rater: int) -> dict[str, object]:
        return {
            "text": TEXTS[row],
            "meta": {"source": AREAS[row], "score": row * 17 % 100 / 100},
            "_input_hash": int(_hash(row, length=8), 16) - 2**31,
            "_task_hash": int(_hash(row, 1, length=8), 16) - 2**31,
            "options": [{"id": name, "text": name} for name in MODES],
            "_view_id": "choice",
            "config": {"choice_style": "multiple"},
            "accept": _chosen(VOTES[rater][row]),
            "answer": "accept",
            "_timestamp": 1741000000 + 40 * row + 9000 * rater,
            "_annotator_id": f"travel-{'abc'[rater]}",
            "_session_id": f"travel-{'abc'[rater]}",
        }

    lines = (json.dumps(record(row, rater)) for row, rater in sorted(PAIRS, key=lambda pair: pair[1]))
    file = Source("travel.jsonl", "\n".join(lines).encode())
    return Export(file, {"text"}, may_use=frozenset({"meta.source", "meta.score"}))


def typeform() -> Export:
    def record(row: int) -> dict[str, object]:
        return {
            "#": _hash(row, length=32),
            "How old are you?": AGES[row],
            **{name: name if bit else "" for name, bit in zip(WORDED, Y[row], strict=True)},
            "Other": {3: "skates", 40: "on foot", 77: "ferry"}.get(row, ""),
            "Where do you live?": AREAS[row],
            "Response Type": "completed",
            "Start Date (UTC)": _time(row),
            "Submit Date (UTC)": _time(row + 1),
            "Network ID": _hash(row // 2, length=10),
            "Tags": "",
        }

    return Export(_csv("responses.csv", map(record, ROWS)), {"How old are you?", "Where do you live?"})


def redcap_raw() -> Export:
    def record(row: int) -> dict[str, object]:
        return {
            "record_id": f"101-{row + 1}",
            "redcap_survey_identifier": "",
            "travel_timestamp": _time(row) if row % 20 else "[not completed]",
            "age": AGES[row],
            "consent": 1,
            "smoker": row % 2,
            **{f"modes___{code}": int(bit) for code, bit in zip((1, 2, 3, 88), Y[row], strict=True)},
            "licence": int(row % 3 > 0),
            "travel_complete": 2 if row % 20 else 0,
        }

    return Export(_csv("Study_DATA_2025.csv", map(record, ROWS)), {"age", "smoker", "licence"})


def zendesk() -> Export:
    def record(row: int) -> dict[str, object]:
        return {
            "Id": f"#{4100 + 3 * row}",
            "Requester": f"Person {row * 7 % 140}",
            "Requester id": 360000000000 + row * 7 % 140 * 1013,
            "Requester email": f"p{row * 7 % 140}@example.org",
            "Subject": TEXTS[row][:45],
            "Tags": " ".join(_chosen(Y[row], ["bike_lane", "bus", "car-park", "tram"])),
            "Priority": ["Low", "Normal", "High", "-"][row % 4],
            "Created at": _time(row)[:-3],
            "Reopens": row % 3,
            "Replies": row % 5,
            "First reply time in minutes": AGES[row] * 3,
            "Full resolution time in minutes": AGES[row - 1] * 40,
            "Agent wait time in minutes": AGES[row - 2] * 7,
            "Requester wait time in minutes": AGES[row - 3] * 9,
        }

    records = list(map(record, ROWS))
    may_use = frozenset(name for name in records[0] if "minutes" in name or name in ("Priority", "Reopens", "Replies"))
    return Export(_csv("export.csv", records), {"Subject"}, may_use=may_use)


def coding_sheet() -> Export:
    """Two coders and a third, side by side, with a column for each coder and code."""

    def record(row: int) -> dict[str, object]:
        marks = {
            f"coder{r + 1}_{name}": "x" if VOTES[r][row, at] else "" for r in range(3) for at, name in enumerate(MODES)
        }
        return {"No.": row + 1, "Excerpt": TEXTS[row], **marks}

    return Export(_csv("coding.csv", map(record, ROWS)), {"Excerpt"})


EXPORTS = (
    microsoft_forms,
    zotero,
    mturk,
    limesurvey,
    label_studio,
    prodigy,
    typeform,
    redcap_raw,
    zendesk,
    coding_sheet,
)
