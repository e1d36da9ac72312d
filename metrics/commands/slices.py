"""A table of `evalsite score`, repeated for each value of a column."""

from collections.abc import Sequence

from annotation.errors import InputError
from annotation.files.items import ItemRow
from annotation.files.table import folded
from annotation.files.wording import listed, quoted
from metrics.commands.label_scores import Columns


def slices_of(
    rows: Sequence[ItemRow], column: str | None, file_name: str
) -> list[tuple[Columns, Sequence[ItemRow]]]:
    """Each value in its first spelling, with its rows. Those that lack one are a slice too."""
    if not column:
        return [({}, rows)]
    slices: dict[str, tuple[Columns, list[ItemRow]]] = {}
    for row in rows:
        value = row.item.column(column)
        slices.setdefault(folded(value), ({column: value}, []))[1].append(row)
    if not any(slices):
        names = dict.fromkeys(name for row in rows for name in row.item.fields)
        choice = f"Choose from: {listed(names, 20)}." if names else "Add it to the items."
        raise InputError(f"{file_name} has no column {quoted(column)} to break down by. {choice}")
    return list(slices.values())


def with_heading(heading: Columns, table: Sequence[Columns]) -> list[Columns]:
    """A column of the file may be named like one of the table's own, such as type."""
    taken = table[0] if table else {}
    heading = {name + " (column)" * (name in taken): value for name, value in heading.items()}
    return [heading | row for row in table]
