"""Turns the distinct outputs of all runs into items of the contest's campaign."""

from collections.abc import Iterator, Mapping
from io import BytesIO

from django.db import transaction

from annotation.errors import InputError, StateError
from annotation.files.items import read_items
from annotation.files.output import Sheet, as_text, jsonl_chunks
from annotation.files.source import Source
from annotation.files.wording import counted, listed
from annotation.imports.held import hold, source_of, start
from annotation.imports.uploads import queue_bytes
from annotation.jobs.queue import enqueue
from annotation.jobs.run import Run
from annotation.models import Job
from annotation.translated import _
from contests.blocks import cases_of, outputs_of
from contests.jobs import POOL_TASK, queue_rescoring
from contests.judgments import CASE_COLUMN, UNIT_COLUMN, check_question, pool_key
from contests.marking.cases import Case, hidden_cases
from contests.models import Contest

COLUMNS = ("id", "document", "source", "text", "references", CASE_COLUMN, UNIT_COLUMN)


def queue_pooling(contest: Contest, documents: Source | None) -> Job:
    """Outputs that are in the gold or the pool already are left out, so it can be done again."""
    check_question(contest.campaign)
    if contest.state == Contest.State.DRAFT or not contest.runs.exists():
        raise StateError(_("There are no runs to pool yet."))
    if (contest.scoring.task == "ranking") != bool(documents):
        raise InputError(
            _("Only a contest on rankings takes a file of documents.")
            if documents
            else _("Judges must read the documents. Add a file with the columns id and text.")
        )
    if documents is None:
        return enqueue(contest.campaign, POOL_TASK, Job.Queue.SCORING, {})
    held = hold(contest.campaign, "documents", documents.name, BytesIO(documents.data))
    return start(held, POOL_TASK, Job.Queue.SCORING)


@transaction.atomic
def use_judgments(contest: Contest) -> Job:
    check_question(contest.campaign)
    if contest.state == Contest.State.DRAFT:
        raise StateError(_("This contest has not been opened."))
    return queue_rescoring(contest, with_judgments=True)


def pool(attempt: Run) -> None:
    contest = Contest.objects.get(campaign=attempt.job.campaign_id)
    task = contest.task
    pooled = set(contest.campaign.items.published().values_list("key", flat=True))
    outputs, new = 0, []
    for case, units, count in _distinct_outputs(contest, attempt):
        outputs += count
        known = task.known(case)
        fresh = [u for u in sorted(units) if u not in known and pool_key(case, u) not in pooled]
        new += [(case, unit, task.for_judges(case, units[unit])) for unit in fresh]
    notes = []
    if "name" in attempt.job.arguments:
        file = source_of(attempt.job, {})
        texts = _documents(file, {unit for _, unit, _ in new})
        notes = file.notes()
        if unknown := sorted({unit for _, unit, _ in new} - texts.keys()):
            notes.append(
                f"Left unjudged, since {file.name} lacks them: "
                f"{counted(len(unknown), 'document')} ({listed(unknown)})."
            )
        new = [(case, unit, texts[unit]) for case, unit, _ in new if unit in texts]
    shows_gold = task.has_rival_references
    rows = (
        (
            *(pool_key(case, unit), case.document or case.id, _source(case.shown), text),
            *(case.gold if shows_gold else None, case.id, unit),
        )
        for case, unit, text in new
    )
    content = b"".join(jsonl_chunks(Sheet(COLUMNS, rows)))
    with attempt.step():
        upload = queue_bytes(contest.campaign, "items", "pool.jsonl", content).pk if new else None
        attempt.keep({"outputs": outputs, "added": len(new), "notes": notes, "upload": upload})
        attempt.finish()


def _distinct_outputs(contest: Contest, attempt: Run) -> Iterator[tuple[Case, dict[str, str], int]]:
    """For each test item: one spelling of each output, and how many outputs there were."""
    task, cases = contest.task, hidden_cases(cases_of(contest))
    found: list[dict[str, str]] = [{} for _ in cases]
    counts = [0] * len(cases)
    runs = list(contest.runs.only("pk", "contest"))
    for done, run in enumerate(runs):
        attempt.progress(done / len(runs), "Pooling the runs")
        for at, output in enumerate(outputs_of(run)):
            for unit, spelling in task.units(output or "").items():
                counts[at] += 1
                # Not the first run's, which would tell a judge who sent it first.
                found[at][unit] = min(spelling, found[at].get(unit, spelling))
    return zip(cases, found, counts, strict=True)


def _documents(file: Source, wanted: set[str]) -> dict[str, str]:
    items = (row.item for row in read_items(file))
    texts = {
        item.id: "\n\n".join(filter(None, (item.column("title"), item.text)))
        for item in items
        if item.id in wanted
    }
    if wanted and not texts:
        raise InputError(
            f"{file.name} has none of the pooled documents, such as {listed(sorted(wanted))}. "
            "Spell the ids as the runs do."
        )
    return texts


def _source(shown: Mapping[str, object]) -> str:
    names = {as_text(value): name for name, value in shown.items() if value != ""}
    if len(names) == 1:
        return next(iter(names))
    return "\n\n".join(f"{name}: {text}" for text, name in names.items())
