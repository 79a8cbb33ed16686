"""The section on what goes with each label."""

from collections.abc import Iterator

from trisjfsc.data.schema.roles import EMBEDDINGS, PICTURE
from trisjfsc.figures.data_report.pieces import Point, aside, heading, long_table
from trisjfsc.figures.data_report.study import Study
from trisjfsc.figures.drivers import label_html, map_svg
from trisjfsc.figures.report import Block, Markup
from trisjfsc.selection.drivers import Driver, Drivers
from trisjfsc.selection.evidence import TOO_FEW
from trisjfsc.selection.wording import named, several

PLOTTED_LABELS, PLOTTED_DRIVERS = 12, 2
SURE = 0.01  # the q-value up to which a key point needs no reservation
FEW_LABELS = 6  # these get twice as many plots


def strongest(study: Study) -> list[Driver]:
    return study.drivers.strongest if isinstance(study.drivers, Drivers) else []


def driver_points(study: Study) -> list[Point]:
    """The two strongest drivers, of different labels; or that there is none."""
    if isinstance(study.drivers, str):
        return [Point("What goes with the labels could not be tested.", study.drivers)]
    if study.by_content and not strongest(study):
        return [_content_point(study)]
    if all(TOO_FEW in label.note for label in study.drivers.labels):
        return [Point("There are too few cases to tell what goes with a label.", "More rows are needed.")]
    if not (found := strongest(study)[:2]):
        but = ", but for what may be a leak" if study.left_out else ""
        detail = f"No tested column does better than chance{but}. More rows or other columns might show a link."
        return [Point("Nothing was found that goes with a label.", detail)]
    return [_point(driver) for driver in found]


def _content_point(study: Study) -> Point:
    roles = study.data.roles.values()
    kinds = {PICTURE: "what the pictures show", EMBEDDINGS: "what the texts mean"}
    content = " and ".join(words for role, words in kinds.items() if role in roles)
    return Point(
        f"{several(study.by_content, 5)} {'go' if len(study.by_content) > 1 else 'goes'} with {content}.",
        "A pretrained network sums that up in numbers without names, so the report cannot say which parts matter.",
    )


def _point(driver: Driver) -> Point:
    rates = driver.contrast and f"{driver.contrast}."
    doubt = "The evidence is modest: this could still be chance." if driver.q > SURE else ""
    return Point(f"{driver.claim}.", " ".join(filter(None, [rates, driver.caution, doubt])))


def links_section(study: Study) -> Iterator[Block]:
    if isinstance(drivers := study.drivers, str):
        yield drivers
        return
    found = [drivers[driver.label] for driver in drivers.strongest]
    if found:
        yield (
            "A column or a word is called a driver of a label if the share of rows with that label changes with it, by "
            "more than chance and the label's other drivers would explain. That does not make it the cause."
        )
        if len(drivers.labels) > 1:
            some = "all" if len(found) == len(drivers.labels) else f"{len(found):,} of the"
            yield f"Drivers were found for {some} {len(drivers.labels):,} labels."
            yield Markup(f'<div class="drivers"><div class="map">{map_svg(drivers)}</div></div>')
            yield aside(
                "Each mark joins a label, at the top, to one of its drivers, at the left. The larger the mark, the "
                "stronger the evidence."
            )
        yield aside(
            "Below, each label's strongest drivers come first. A bar or a cell gives the share of its rows that have "
            "the label. The thin line, or the range in a cell, shows how far chance could move that share."
        )
    if study.by_content or not found:
        yield str(_content_point(study) if study.by_content else driver_points(study)[0])
    most = PLOTTED_DRIVERS * (2 if len(found) <= FEW_LABELS else 1)
    yield from (Markup(label_html(label, most, examples=study.options.examples)) for label in found[:PLOTTED_LABELS])
    others = [(each.name, each.drivers[0].sentence) for each in found[PLOTTED_LABELS:]]
    others += [(each.name, each.note.removeprefix(f"{named(each.name)}: ")) for each in drivers.labels if each.note]
    if others and (found or study.by_content):
        yield heading("The other labels")
    yield long_table(
        ("Label", "What was found"), [(name, text[:1].upper() + text[1:]) for name, text in others], "uses"
    )
