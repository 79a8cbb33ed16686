"""Mulan's XML file, which names the labels of an ARFF file."""

from defusedxml import DefusedXmlException, ElementTree

from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import MAX_COLUMNS


def looks_like_xml(text: str) -> bool:
    return text.lstrip().startswith(("<?xml", "<!", "<labels", "<html"))


def read_label_names(name: str, text: str) -> list[str]:
    """The names in order. A hierarchy of labels is read as a flat list."""
    if text.count("<") > 3 * MAX_COLUMNS:
        raise DataError(f"{name} is not a list of labels, or is past the limit of {MAX_COLUMNS:,}. Give fewer.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise DataError(f"{name} defines XML entities, which are not expanded. Write the names out.") from None
    except ElementTree.ParseError as error:
        raise DataError(
            f"{name}, line {error.position[0]}: this is not well-formed XML. "
            "Close every tag and quote, and write & as &amp; and < as &lt;."
        ) from None
    names = [node.get("name", "") for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names or not all(names):
        raise DataError(f'{name} is not a list of labels. Give each label as <label name="…"/>.')
    return list(dict.fromkeys(names))
