"""Hypothesis strategies for what a damaged link or a stray request may hold."""

from hypothesis import strategies as st

ODD_NUMBERS = [
    "",
    " ",
    "inf",
    "-inf",
    "nan",
    "1e999",
    "-0",
    "-1",
    "0",
    "1e-999",
    "%",
    "1_0",
    "٣",
    "²",
    "0x1",
    "9" * 5000,
]
texts = st.sampled_from(ODD_NUMBERS) | st.text(max_size=20) | st.floats().map(str) | st.integers(-5, 50).map(str)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=8,
)


@st.composite
def damaged(draw, value):
    """A sound JSON value or text, with one part of it replaced or gone."""
    if isinstance(value, str) and value:
        start = draw(st.integers(0, len(value) - 1))
        return value[:start] + draw(st.text(max_size=3)) + value[start + draw(st.integers(1, len(value))) :]
    if not (isinstance(value, dict | list) and value) or draw(st.integers(0, 5)) == 0:
        return draw(json_values)
    copy, place = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[place] = draw(damaged(value[place]) | json_values)
    if draw(st.integers(0, 5)) == 0:
        del copy[place]
    return copy
