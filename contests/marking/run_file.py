"""Reads a run, and checks it against the test items. No refusal quotes the gold."""

import re
from collections.abc import Iterator, Sequence

from annotation.errors import InputError
from annotation.files.formats import read_table
from annotation.files.names import IdColumn
from annotation.files.output import as_text
from annotation.files.problems import MOST_LISTED, Problems
from annotation.files.source import Source
from annotation.files.table import Table, folded
from annotation.files.tags import entities_as_text
from annotation.files.trec import read_run
from annotation.files.wording import counted, listed, quoted
from annotation.study import joined
from contests.marking.cases import Case
from contests.marking.kinds import Task
from metrics.automatic.faults import NOTATIONS, mismatch

# In the order in which one of them is taken for the output.
OUTPUT_COLUMNS = ("prediction", "output", "answer", "label", "tags", "ranking", "parse", "text")
_TREC_LINE = re.compile(
    r"^\ufeff?[ \t]*[^\s,]+[ \t]+(Q0|0)[ \t]+\S+[ \t]+\S+[ \t]+\S+", re.I | re.M
)

# Its line or row, its id, and its output.
_Entry = tuple[int, str, str]


def read_outputs(
    task: Task, source: Source, cases: Sequence[Case], *, may_be_partial: bool = False
) -> list[str | None]:
    """One for each of the test items; None for one that a partial run leaves out."""
    if task.scoring.task == "ranking" and _is_trec(source):
        problems, id_column, column = Problems(source.name, "line"), "", ""
        entries: Iterator[_Entry] = (
            (line, query, " ".join(documents))
            for query, (documents, line) in read_run(source).items()
        )
    else:
        table = read_table(source, ["id"])
        ids, at = IdColumn(table, "id"), _output_column(table, source, cases)
        problems, id_column, column = table.problems, ids.column, table.columns[at]
        entries = _entries(task, table, ids, at)
    places = {case.id: place for place, case in enumerate(cases)}
    outputs: list[str | None] = [None] * len(cases)
    has_notation = task.scoring.task in NOTATIONS
    for row, id, output in entries:
        if (place := places.get(id)) is None:
            remedy = "Spell the id as the test items do, or remove it."
            problems.add(row, id_column, f"no test item has the id {quoted(id)}. {remedy}")
            continue
        outputs[place] = output
        if has_notation and (fault := mismatch(task.names, output, cases[place].gold)):
            problems.add(row, column, fault)
    missing = [case.id for case, output in zip(cases, outputs, strict=True) if output is None]
    gaps = []
    if missing and not may_be_partial:
        gaps.append(
            f"{source.name} lacks {counted(len(missing), 'test item')}: "
            f"{listed(missing, MOST_LISTED)}. Give every id; in a table, its output may be empty."
        )
    problems.raise_if_any(*gaps)
    if gaps:
        raise InputError(*gaps)
    if not any(output and output.strip() for output in outputs):
        raise InputError(f"{source.name}: the column {column} is empty. Put the outputs in it.")
    return outputs


def _is_trec(source: Source) -> bool:
    start = Source(source.name, source.data[:4096]).text()
    return bool(_TREC_LINE.search(start)) and not start.lstrip().startswith(("{", "["))


def _output_column(table: Table, source: Source, cases: Sequence[Case]) -> int:
    """A team may have added its column to the test items, whose own are then no outputs."""
    inputs = {folded(name) for name in cases[0].shown}
    others = {
        folded(name): at
        for at, name in enumerate(table.columns)
        if name and at != table.position("id")
    }
    new = {name: at for name, at in others.items() if name not in inputs}
    if (at := table.position("prediction")) is not None:
        return at
    usual = [new[name] for name in OUTPUT_COLUMNS if name in new]
    if len(usual) == 1 or (usual and "output" in new):
        return usual[0]
    if len(new) == 1:
        return next(iter(new.values()))
    raise InputError(
        f"{source.name}, row {table.header_row}: it is not clear which column holds the outputs "
        f"({listed([quoted(name) for name in table.columns if name], 12)}). Name it prediction."
    )


def _entries(task: Task, table: Table, ids: IdColumn, at: int) -> Iterator[_Entry]:
    for row, cells, values in table.rows:
        id, value = ids.read(row, cells), values[at]
        output = value if isinstance(value, str) else _as_output(task, value)
        if output is None:
            table.problems.add(row, table.columns[at], "this is no output. Write one text.")
        if id:
            yield row, id, output or ""


def _as_output(task: Task, value: object) -> str | None:
    if not isinstance(value, list | dict):
        return as_text(value)
    if task.scoring.task == "labels" and isinstance(value, list):
        is_flat = not any(isinstance(each, list | dict) for each in value)
        return joined(map(as_text, value)) if is_flat else None
    if task.scoring.task in ("entities", "ranking"):
        return entities_as_text(value) or as_text(value)
    return None
