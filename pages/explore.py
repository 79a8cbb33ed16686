"""What do noise and the four parameters do to the solver and to the selected features?"""

from functools import partial

from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.explore import accuracy, board, comparison, details, header, takeaway
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import workspace

space = header.draw(workspace())
board.draw(space)
space = with_usable_solver(space)

views = {
    "labels": ("Each label", accuracy.draw_per_label),
    "enhanced": ("Enhanced labels", details.draw_label_cells),
    "replay": ("Replay", details.draw_replay),
    "stability": ("Stability", details.draw_stability),
    "pinned": ("Pinned run", comparison.draw),
    "download": ("Take it away", takeaway.draw),
}
if space.data.image_shape:
    views = {"pictures": ("Weight pictures", details.draw_pictures), **views}
lazy_tabs({text: (title, partial(details.when_solved, view)) for text, (title, view) in views.items()}, "view", space)
