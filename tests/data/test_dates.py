import numpy as np
import pandas as pd
import pytest

from trisjfsc.data.dates import read_days

DAYS = pd.to_datetime(["2024-03-04", "2024-12-25"])


@pytest.mark.parametrize(
    "cells",
    [
        *(DAYS.strftime(form) for form in ("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y%m%d")),
        *(DAYS.strftime(form) for form in ("%d-%b-%y", "%A, %B %d, %Y")),
        DAYS,
        ["4th March 2024", "25th December 2024"],
        [45355, 45651],
        [1709510400, 1735084800],
    ],
)
def test_a_day_is_read_however_it_is_spelled(cells):
    assert read_days(pd.Series(cells)).tolist() == [19786, 20082]


def test_a_time_is_the_days_fraction_as_written_and_a_blank_stays_one():
    days = read_days(pd.Series(["2024-03-04T18:00:00+02:00", "2024-03-04 6:00 PM", None]))
    np.testing.assert_array_equal(days, [19786.75, 19786.75, np.nan])


@pytest.mark.parametrize("cells", [["03/04/2024", "05/06/2024"], ["soon", "later"], ["10:30", "11:45"], [None]])
def test_what_is_unclear_is_not_read(cells):
    assert read_days(pd.Series(cells)) is None
