"""Reads the organiser's items with their gold, and divides them into parts and folds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast, get_args

from annotation.errors import InputError
from annotation.files.formats import open_table
from annotation.files.items import ItemRow, read_items
from annotation.files.problems import Problems
from annotation.files.source import Source
from annotation.files.table import folded
from annotation.files.trec import read_judgments
from annotation.files.wording import counted, listed, quoted
from annotation.study import Item, joined
from contests.marking.cases import TEST_PARTS, Case, Part
from contests.marking.kinds import Task
from contests.marking.results import ItemsSummary
from contests.marking.rules import Division
from metrics.automatic.faults import reference_fault
from metrics.automatic.label_numbers import label_key
from metrics.automatic.slices import FOLD
from metrics.automatic.tasks import trees
from metrics.stats.splits import split_by_shares, split_into_folds

# In the order in which one of them is taken for the gold.
GOLD_COLUMNS = ("gold", "references", "reference", "label", "answers", "answer", "tags", "tree")
# Any other column stays hidden unless it is asked for: it might give the gold away.
USUALLY_SHOWN = ("tokens", "question", "query", "source", "text", "context")
OF_A_WORD = ("lemma", "pos", "start", "end")
SPLIT = "split"
MOST_SLICES = 30
_SPELLINGS = {"dev": "validation", "valid": "validation", "val": "validation", "training": "train"}


def read_cases(
    task: Task, file: Source, judgments: Source | None, division: Division, seed: int
) -> tuple[list[Case], ItemsSummary]:
    file, gold_column = _with_gold_as_references(file)
    rows = read_items(file, required=("id",))
    if judgments:
        rows = _with_judgments(task, rows, judgments)
    problems = Problems(file.name)
    golds = [_gold(task, row, problems, gold_column) for row in rows]
    problems.raise_if_any()
    items = [row.item for row in rows]
    if task.scoring.task == "parses":
        # A parse must have the gold's words, so the teams need them.
        items = [
            replace(item, fields={**item.fields, "tokens": " ".join(trees.read(gold[0]).words)})
            for item, gold in zip(items, golds, strict=True)
        ]
    columns = _Columns(items, file.name)
    shown = columns.shown(division.shown)
    slices = columns.slices(division)
    context = [name for name in ("lemma", "pos", "basis") if name in columns.spelt]
    cases = [
        Case(
            *(item.id, item.document, "public"),
            shown={name: _value(item, name) for name in shown},
            gold=gold,
            context={name: item.column(name) for name in context},
            slices={name: values[at] for name, values in slices.items()},
            judged={},
        )
        for at, (item, gold) in enumerate(zip(items, golds, strict=True))
    ]
    if division.stratify:
        column = columns.named(division.stratify)
        strata = [label_key(item.column(column)) for item in items]
    else:
        is_labels = task.scoring.task == "labels"
        strata = [joined(map(label_key, gold)) if is_labels else "" for gold in golds]
    given = _given_parts(rows, cases, problems) if SPLIT in columns.spelt else None
    if given and (division.train or division.validation):
        raise InputError(f"{file.name} has a column {SPLIT}. Remove it, or leave the shares at 0.")
    cases = _divided(cases, strata, given, division, seed)
    notes = [note for source in (file, judgments) if source for note in source.notes()]
    summary = ItemsSummary(
        file=file.name,
        counts={str(part): count for part, count in Counter(case.part for case in cases).items()},
        gold_column=judgments.name if judgments else gold_column,
        shown=shown,
        hidden=[name for name in columns.spelt.values() if name not in shown],
        without_gold=sum(not case.gold for case in cases if case.part in TEST_PARTS),
        folds=division.folds,
        seed=seed,
        notes=[*notes, *_giveaways(cases, shown)],
    )
    return cases, summary


class _Columns:
    def __init__(self, items: Sequence[Item], file_name: str) -> None:
        self._items, self._file_name = items, file_name
        names = [name for name in ("document", "source", "text") if _is_filled(items, name)]
        names += dict.fromkeys(name for item in items for name in item.fields)
        self.spelt = {folded(name): name for name in names}

    def named(self, name: str) -> str:
        if folded(name) not in self.spelt:
            raise InputError(
                f"{self._file_name} has no column {quoted(name)}, apart from its id and gold. "
                f"Choose from: {listed(self.spelt.values(), 20) or 'none'}."
            )
        return self.spelt[folded(name)]

    def slices(self, division: Division) -> dict[str, list[str]]:
        """Each item's value in the columns that scores are broken down by."""
        by = self.named(division.by) if division.by else self.spelt.get("difficulty")
        found = {}
        for column in filter(None, (by, None if division.folds else self.spelt.get(FOLD))):
            spellings: dict[str, str] = {}
            values = (item.column(column) for item in self._items)
            spelt = [spellings.setdefault(label_key(value), value) for value in values]
            if len(spellings) <= MOST_SLICES:
                found[FOLD if folded(column) == FOLD else column] = spelt
            elif division.by and column == by:
                raise InputError(
                    f"The column {column} has {len(spellings):,} values. Scores can be broken "
                    f"down by at most {MOST_SLICES}: group them."
                )
        return found

    def shown(self, asked: Sequence[str]) -> list[str]:
        usual = [*USUALLY_SHOWN, *(OF_A_WORD if "lemma" in self.spelt else ())]
        wanted = [name for name in asked if folded(name) != "id"]
        if not asked and not (wanted := [name for name in usual if name in self.spelt]):
            raise InputError(
                f"{self._file_name} has no column for the teams to work on. Name one "
                f"{listed(USUALLY_SHOWN, 6)}; or list those to show, or just id, in `shown`."
            )
        return list(dict.fromkeys(map(self.named, wanted)))


def _is_filled(items: Sequence[Item], name: str) -> bool:
    return any(getattr(item, name) for item in items)


def _value(item: Item, name: str) -> object:
    if name in ("document", "source", "text"):
        return getattr(item, name) or ""
    return item.fields.get(name, "")


def _with_gold_as_references(file: Source) -> tuple[Source, str]:
    """The reader of items understands lists of texts, tags and spans only among references."""
    columns = dict(file.options.columns)
    names = {folded(name): name for name in open_table(file, ["id"]).columns}
    usual = next((names[name] for name in GOLD_COLUMNS if name in names), "")
    if gold := columns.pop("gold", "") or columns.get("references") or usual:
        columns |= {"references": gold}
    options = file.options.model_copy(update={"columns": columns})
    return replace(file, options=options), gold


def _with_judgments(task: Task, rows: Sequence[ItemRow], judgments: Source) -> list[ItemRow]:
    if task.scoring.task != "ranking":
        raise InputError("Only a contest on rankings takes TREC judgments. Leave that file out.")
    if any(row.item.references for row in rows):
        raise InputError(f"The items have gold, and so has {judgments.name}. Keep one of the two.")
    grades = read_judgments(judgments)
    ids = {row.item.id for row in rows}
    if unknown := [query for query in grades if query not in ids]:
        raise InputError(
            f"{judgments.name} judges queries that are not among the items: {listed(unknown)}. "
            "Give the queries the same ids in both."
        )
    gold = {q: tuple(f"{doc} {grade}" for doc, grade in each.items()) for q, each in grades.items()}
    return [ItemRow(row, replace(item, references=gold.get(item.id, ()))) for row, item in rows]


def _gold(task: Task, row: ItemRow, problems: Problems, column: str) -> list[str]:
    references = row.item.references
    if not references and not task.takes_no_gold:
        problems.add(row.row, column or "gold", "there is no gold. Add it, or remove the row.")
    elif task.scoring.task == "labels":
        return task.tidy_gold(references)
    elif fault := reference_fault(task.names, references):
        problems.add(row.row, column, fault)
    else:
        return task.tidy_gold(references)
    return []


def _given_parts(rows: Sequence[ItemRow], cases: Sequence[Case], problems: Problems) -> list[str]:
    known = (*get_args(Part), "test")
    parts = [_SPELLINGS.get(part := folded(row.item.column(SPLIT)), part) for row in rows]
    firsts: dict[str, tuple[int, str]] = {}
    for (row, _), case, part in zip(rows, cases, parts, strict=True):
        first_row, first = firsts.setdefault(case.cluster, (row, part))
        if part not in known:
            problems.add(row, SPLIT, f"{quoted(part)} is no part. Write one of {listed(known)}.")
        elif part != first:
            remedy = "Keep each document in one part."
            problems.add(row, SPLIT, f"its document is in {first} in row {first_row}. {remedy}")
    problems.raise_if_any()
    if not {"test", "public"} & set(parts):
        raise InputError(
            f"No row of {problems.file_name} has the {SPLIT} test or public. Add some."
        )
    return parts


def _divided(
    cases: Sequence[Case],
    strata: Sequence[str],
    given: list[str] | None,
    division: Division,
    seed: int,
) -> list[Case]:
    clusters = [case.cluster for case in cases]

    def of(places: list[int]) -> tuple[list[str], list[str]]:
        return [clusters[at] for at in places], [strata[at] for at in places]

    shown = {"train": division.train, "validation": division.validation}
    shares = {"test": 1 - sum(shown.values()), **shown}
    parts = given or split_by_shares(clusters, strata, shares, seed)
    if places := [at for at, part in enumerate(parts) if part == "test"]:
        shares = {"public": 1 - division.private, "private": division.private}
        for at, part in zip(places, split_by_shares(*of(places), shares, seed), strict=True):
            parts[at] = part
    for part in TEST_PARTS if division.folds else ():
        if places := [at for at, each in enumerate(parts) if each == part]:
            folds = split_into_folds(*of(places), division.folds, seed)
            for at, fold in zip(places, folds, strict=True):
                cases[at].slices[FOLD] = str(fold)
    return [case._replace(part=cast(Part, part)) for case, part in zip(cases, parts, strict=True)]


def _giveaways(cases: Sequence[Case], shown: Sequence[str]) -> Iterator[str]:
    hidden = [case for case in cases if case.gold and case.part in TEST_PARTS]
    for name in shown:
        same = sum(case.shown[name] in (case.gold, *case.gold) for case in hidden)
        if 2 * same > len(hidden):
            yield (
                f"The column {name}, which teams get, equals the gold in {counted(same, 'item')}. "
                "Upload the file again, and list the columns to show."
            )
