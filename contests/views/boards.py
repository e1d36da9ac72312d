"""The leaderboard and the list of runs, as every page shows them."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from contests.jobs import unfinished_jobs
from contests.leaderboard import Leaderboard, Viewer
from contests.models import Submission

RUNS_ON_A_PAGE = 50


def board_context(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    # Before the scores are read, or a page could miss the last of them and not refresh.
    is_busy = unfinished_jobs(viewer.contest).exists()
    viewer.contest.refresh_from_db(fields=["yardsticks", "judging_fields"])
    asked = request.GET.get("part")
    board = viewer.leaderboard(next((part for part in viewer.parts if part == asked), None))
    return {
        "is_busy": is_busy,
        "board": board,
        "parts": viewer.parts,
        "size": max((row.items for row in board.rows), default=0),
        "shows_unjudged": any(row.unjudged is not None for row in board.rows),
        "breakdowns": _breakdowns(board),
    }


def runs_context(
    request: HttpRequest, viewer: Viewer, runs: QuerySet[Submission]
) -> dict[str, Any]:
    listed = runs.select_related("team", "job").defer("deleted").order_by("-pk")
    page = Paginator(listed, RUNS_ON_A_PAGE).get_page(request.GET.get("page"))
    statuses = viewer.statuses(list(page))
    rows = [(run, [run.results.get(part) for part in viewer.parts]) for run in statuses]
    return {"runs": rows, "page": page}


def _breakdowns(board: Leaderboard) -> list[dict[str, object]]:
    """A table for each column. A person who answered only some items may lack a slice."""
    tables: list[dict[str, object]] = []
    for whole in max((row.breakdowns for row in board.rows), key=_slice_count, default=[]):
        rows = []
        for row in board.rows:
            for own in (each for each in row.breakdowns if each.column == whole.column):
                values = {each.name: each.value for each in own.slices}
                rows.append((row, own, [values.get(each.name) for each in whole.slices]))
        tables.append({"whole": whole, "rows": rows})
    return tables


def _slice_count(breakdowns: list[Any]) -> int:
    return sum(each.items for breakdown in breakdowns for each in breakdown.slices)
