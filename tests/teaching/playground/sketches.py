"""Any sketch that the page can make, with a liking for few points in few places."""

from hypothesis import strategies as st

from trisjfsc.teaching.playground.sketch import FARTHEST, MOST_POINTS, OPTIONS, Point, Sketch, knob_steps

_steps = st.sampled_from([0, 100, -FARTHEST, FARTHEST]) | st.integers(0, 200)
_points = st.builds(Point, _steps, _steps, st.integers(0, 7), st.integers(0, MOST_POINTS - 1))


@st.composite
def sketches(draw):
    settings = {name: draw(st.sampled_from(steps)) for name, steps in OPTIONS.items()}
    points = draw(st.lists(_points, max_size=30, unique_by=lambda point: point.number))
    return Sketch(tuple(points), knob=draw(st.sampled_from(knob_steps(settings["rival"]))), **settings)
