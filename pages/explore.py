"""What do noise and the four parameters do to the solver and to the selected features?"""

from collections.abc import Callable
from functools import partial

from trisjfsc.ui import acting
from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.explore import accuracy, board, comparison, details, header, takeaway
from trisjfsc.ui.link import linked_text, open_page
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import workspace

# Released links name a tab that is on the Features page now.
if linked_text("view") == "stability":
    open_page("features", in_place=True, view="stability")

space = header.draw(workspace())
acting.declare(space)
shown = board.draw(space)
space = with_usable_solver(space)

views: dict[str, tuple[str, Callable[..., None]]] = {
    "labels": ("Each label", accuracy.draw_per_label),
    "enhanced": ("Enhanced labels", details.draw_label_cells),
    "replay": ("Replay", details.draw_replay),
    "pinned": ("Pinned run", comparison.draw),
    "download": ("Take it away", partial(takeaway.draw, view=shown)),
}
if space.data.image_shape:
    views = {"pictures": ("Weight pictures", details.draw_pictures), **views}
lazy_tabs({text: (title, partial(details.when_solved, view)) for text, (title, view) in views.items()}, "view", space)
