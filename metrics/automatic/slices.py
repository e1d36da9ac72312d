"""A table of scores, repeated for each value of a column."""

import re
from collections.abc import Sequence

from annotation.errors import InputError
from annotation.files.table import folded
from annotation.files.wording import listed, quoted
from annotation.study import Item

Columns = dict[str, object]
# The one system of a file that names none.
WHOLE_FILE = "all"
# pandas writes 1 as 1.0 in any column that has a gap.
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0")


def value_key(value: str) -> str:
    """The same for every spelling of one label."""
    whole = _WHOLE_NUMBER.fullmatch(value)
    return whole[1] if whole else folded(value)


def slices_of(
    items: Sequence[Item], column: str | None, file_name: str
) -> list[tuple[Columns, Sequence[Item]]]:
    """Each value in its first spelling, with its items. Those that lack one are a slice too."""
    if not column:
        return [({}, items)]
    slices: dict[str, tuple[Columns, list[Item]]] = {}
    for item in items:
        value = item.column(column)
        slices.setdefault(value_key(value), ({column: value}, []))[1].append(item)
    if not any(slices):
        names = dict.fromkeys(name for item in items for name in item.fields)
        choice = f"Choose from: {listed(names, 20)}." if names else "Add it to the items."
        raise InputError(f"{file_name} has no column {quoted(column)} to break down by. {choice}")
    return list(slices.values())


def with_heading(heading: Columns, table: Sequence[Columns]) -> list[Columns]:
    """A column of the file may be named like one of the table's own, such as type."""
    taken = table[0] if table else {}
    heading = {name + " (column)" * (name in taken): value for name, value in heading.items()}
    return [heading | row for row in table]
