"""A place for persons' rows, which only the tab may hold. Its other half is assets/rows.js."""

from ..live.documents import mark_of
from ..live.nodes import Element, Node, el


def rows_place(task: str, files: str, made_of: object, *instead: Node, classes: str = "") -> Element:
    """A place that the browser fills with the `rows` of a task on the `files`, as `made_of` changes.

    What stands there `instead` is all that a tab without the files gets, and all that an export does.
    """
    stamp = mark_of(files, made_of)
    return el(
        "div.rows", *instead, data_rows=task, data_files=files, data_stamp=stamp, key=task, classes=classes
    )
