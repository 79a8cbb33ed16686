"""A column of dates as numbers of days."""

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.spelling import as_text

LEAST_READ = 0.95  # of a column's distinct texts. The others, such as "tbd", count as blank
_TIME = r"(?i)[T, ]+(\d\d?):(\d\d)[\d:.]* ?([ap]m)?.*"
_DAY_FIRST = [f"%d{mark}%m{mark}%{year}" for mark in "/.-" for year in "Yy"]
_MONTH_FIRST = [f"%m{mark}%d{mark}%{year}" for mark in "/-" for year in "Yy"]
_NAMED = [
    form.format(month) for form in ("%d {} %Y", "{} %d %Y", "{} %Y", "%d-{}-%Y", "%d-{}-%y") for month in ("%b", "%B")
]
_SPREADSHEET_1970, _SECONDS = 25_569, 86_400


def read_days(column: pd.Series) -> Floats | None:
    """(n,) days since 1970, with the time of day as written as their fraction, and NaN for a blank.

    None if the texts can be read in no way, or in two that differ, as 03/04/2024 alone can.
    """
    codes, texts = pd.factorize(pd.Series(as_text(column)).str.strip().replace("", None))
    days = _of_texts(pd.Series(texts, dtype=str)) if len(texts) else None
    return None if days is None else np.append(days, np.nan)[codes]


def _of_texts(texts: pd.Series) -> Floats | None:
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(dtype=float)
    if np.isfinite(numbers).mean() >= LEAST_READ and not 19e6 < (middle := np.nanmedian(numbers)) < 21e6:  # 20240131
        # A spreadsheet's days, or seconds or milliseconds since 1970.
        days = numbers - _SPREADSHEET_1970 if middle < 1e5 else numbers / _SECONDS / (1 if middle < 1e11 else 1000)
        return days if middle > 10_000 else None
    hours, minutes, half = (part for _, part in texts.str.extract(_TIME).items())
    hours = hours.astype(float)
    hours = hours.where(half.isna(), hours % 12 + 12 * half.isin(["pm", "PM"]))
    times = ((hours + minutes.astype(float) / 60) / 24).fillna(0).to_numpy()
    # Without the time, the name of the weekday, the "th" of 4th, and commas.
    texts = texts.str.replace(_TIME, "", regex=True)
    texts = texts.str.replace(r"(?i)^[a-z]+, |(?<=\d)(st|nd|rd|th)\b|,", "", regex=True)
    for forms in (["ISO8601"], [*_DAY_FIRST, *_MONTH_FIRST, *_NAMED]):
        readings = [pd.to_datetime(texts, format=form, errors="coerce", utc=True) for form in forms]
        counts = [reading.count() for reading in readings]
        best = [reading for reading, count in zip(readings, counts, strict=True) if count == max(counts)]
        if max(counts) >= LEAST_READ * len(texts) and all(best[0].equals(reading) for reading in best):
            days = best[0].dt.tz_localize(None).to_numpy("datetime64[D]")
            return np.where(np.isnat(days), np.nan, days.astype(float) + times)
    return None


def day_text(day: float) -> str:
    return str(np.datetime64(int(np.floor(day)), "D"))
