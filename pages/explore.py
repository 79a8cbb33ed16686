"""What do noise and the four parameters do to the solver and to the selected features?"""

from functools import partial

from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.explore import accuracy, board, comparison, details, header, takeaway
from trisjfsc.ui.workspace import workspace

space = header.draw(workspace())
run = board.draw(space)
accuracy.draw(space, run)

views = {
    "Each label": accuracy.draw_per_label,
    "Enhanced labels": details.draw_label_cells,
    "Replay": details.draw_replay,
    "Stability": details.draw_stability,
    "Pinned run": comparison.draw,
    "Take it away": takeaway.draw,
}
if space.data.image_shape:
    views = {"Weight pictures": details.draw_pictures, **views}
lazy_tabs({title: partial(view, space, run) for title, view in views.items()})
