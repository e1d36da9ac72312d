"""What an archive holds. A test fails if any model or field is missing from this page.

Archives that users keep name these tables and fields. After renaming or dropping one, raise
FORMAT, and convert the older rows in `reading.py`.
"""

from django.db.models import Q

from annotation.models import Campaign, Job
from metrics.archive.anonymity import pseudonym
from metrics.archive.tables import Row, Table
from metrics.models import Report
from metrics.reports import is_out_of_date
from metrics.scoring.request import FAMILY_TASK, SCORING_TASK

FORMAT = 1
CURRENT, OUT_OF_DATE = "current", "out of date"

MODELS_LEFT_OUT = {
    "annotation.User": "Accounts belong to an installation.",
    "annotation.ApiToken": "No archive holds a token.",
    "annotation.Member": "It names an account.",
    "annotation.Invitation": "No archive holds a token.",
    "annotation.AuditEntry": "It is about accounts. Exclusions have a log of their own.",
    "annotation.Attempt": "It counts for a few minutes.",
    "annotation.Heartbeat": "Workers belong to an installation.",
    "annotation.JobFileChunk": "Files waiting to be read, and corpora, whose samples are items.",
    "protocol.Pilot": "It ties two campaigns, and each has an archive of its own.",
}


def _stopped(job: Row, campaign: Campaign) -> None:
    # Restoring must start no work, least of all work that is paid for.
    if job["state"] in Job.UNFINISHED:
        job.update(state=Job.State.FAILED, error="Unfinished when it was archived.")


def _without_names(job: Row) -> None:
    """A file's name, its options and the notes on it may all name people."""
    if job["queue"] == Job.Queue.UPLOADS and job["result"]:
        kind = job["arguments"].get("kind", "")
        counts = {name: job["result"].get(name, 0) for name in ("added", "unchanged")}
        job.update(arguments={"kind": kind, "name": kind}, result=counts | {"notes": []})
    elif job["name"] != SCORING_TASK:
        job.update(arguments={}, result=None)


def _without_settings(family: Row) -> None:
    """Only a running job needs them, and they may name folders on the operator's machine."""
    if family["result"]:
        family["result"].pop("settings", None)


def _freshness(report: Row, campaign: Campaign) -> None:
    # A stamp is made of this installation's ids.
    is_old = is_out_of_date(Report(campaign=campaign, stamp=report["stamp"]))
    report["stamp"] = OUT_OF_DATE if is_old else CURRENT


def _without_contact(protocol: Row) -> None:
    """The datasheet's first section asks for the paper, and its authors' names and addresses."""
    answers = protocol["plan"].get("heds", {})
    protocol["plan"]["heds"] = {k: v for k, v in answers.items() if not k.startswith("1.")}


def _renamed(annotator: Row) -> None:
    annotator["name"] = pseudonym(annotator["id"])


# A table refers only to those above it.
TABLES = (
    Table(
        *("campaigns", "annotation.Campaign", "pk"),
        kept="slug title guidelines language raters_per_item hold_minutes shown_fields state seed "
        "task_count returned_count created overlap_share by_document comparisons_per_item "
        "max_per_annotator consent pass_share control_every repeat_items damaged_copies uses_lists "
        "has_checks",
        private="owner",
    ),
    Table("questions", "annotation.Question", "campaign", "campaign key position config"),
    Table(
        *("jobs", "annotation.Job", "campaign"),
        kept="campaign name queue arguments state progress result created finished",
        private="error",
        left_out="part_of stage attempts lease_until",
        settle=_stopped,
        anonymise=_without_names,
    ),
    Table(
        *("job_parts", "annotation.Job", "campaign"),
        kept="campaign part_of name queue arguments state progress result created finished",
        private="error",
        left_out="stage attempts lease_until",
        # These say which computed scores a report uses. Their chunks are only work in hand.
        only=Q(name=FAMILY_TASK),
        settle=_stopped,
        anonymise=_without_settings,
    ),
    Table(
        *("uploads", "annotation.Upload", "campaign"),
        kept="campaign job",
        # It is set once the whole campaign is in.
        left_out="published",
        only=Q(published=True),
    ),
    Table("sources", "annotation.SourceText", "upload__campaign", "upload text references"),
    Table(
        *("words", "annotation.WordSenses", "campaign"),
        kept="campaign upload lemma pos senses from_wordnet",
    ),
    Table(
        *("items", "annotation.Item", "campaign"),
        kept="campaign upload key handle document system source text fields word word_start "
        "word_end",
    ),
    Table(
        *("annotators", "annotation.Annotator", "campaign"),
        kept="campaign name kind upload cursor returned_cursor shown_count rated_count "
        "system_counts stage consented excluded",
        left_out="token_digest",
        anonymise=_renamed,
    ),
    Table(
        *("exclusions", "annotation.Exclusion", "annotator__campaign"),
        kept="annotator excluded decided",
        private="reason decided_by",
    ),
    Table(
        *("sides", "annotation.Side", "comparison__campaign"),
        kept="comparison item position",
        only=Q(comparison__upload__published=True),
    ),
    Table(
        *("controls", "annotation.Control", "upload__campaign"),
        kept="upload item purpose accepted feedback",
    ),
    Table(
        *("lists", "annotation.FixedList", "campaign"),
        kept="campaign upload name released",
        # A list may be named after the person whom it is for.
        anonymise=lambda row: row.update(name=f"list-{row['id']}"),
    ),
    Table(
        *("list_entries", "annotation.ListEntry", "fixed_list__campaign"),
        kept="fixed_list item position",
        only=Q(fixed_list__upload__published=True),
    ),
    Table(
        *("list_members", "annotation.ListMember", "fixed_list__campaign"),
        kept="fixed_list annotator",
        only=Q(fixed_list__upload__published=True),
    ),
    Table(
        *("tasks", "annotation.Task", "campaign"),
        kept="campaign position returned control seats free_seats systems",
    ),
    Table("task_items", "annotation.TaskItem", "task__campaign", "task item position"),
    Table(
        *("assignments", "annotation.Assignment", "campaign"),
        kept="campaign task annotator purpose state seat position expires finished seconds "
        "unseated damage passed",
        private="skip_reason",
    ),
    Table(
        *("answers", "annotation.Answer", "question__campaign"),
        kept="assignment upload annotator question item value senses_shown sides_shown seconds "
        "given",
        private="comment",
    ),
    Table(
        *("former_answers", "annotation.FormerAnswer", "answer__question__campaign"),
        kept="answer value given",
        private="comment",
    ),
    Table(
        *("decisions", "annotation.Decision", "question__campaign"),
        kept="question item value decided",
        private="note decided_by",
    ),
    Table(
        *("crowds", "crowds.Crowd", "campaign"),
        kept="campaign service max_participants away_minutes bonus_per_screen codes "
        "worker_parameter session_parameter study_parameter return_url",
        # It lets people in, as a token does.
        left_out="key",
        is_private=True,
    ),
    Table(
        *("participants", "crowds.Participant", "crowd__campaign"),
        kept="crowd annotator worker_id session_id study_id entered seen replaced outcome code "
        "left",
        is_private=True,
    ),
    Table("scores", "metrics.Score", "upload__campaign", "upload item metric value"),
    Table("signatures", "metrics.Signature", "campaign", "campaign text"),
    Table(
        *("computed_scores", "metrics.ComputedScore", "signature__campaign"),
        kept="signature key value truncated",
    ),
    Table(
        *("predictions", "metrics.Prediction", "upload__campaign"),
        kept="upload item question system value",
    ),
    Table(
        *("judges", "judges.Judge", "campaign"),
        kept="campaign name model template temperature max_tokens upload job created",
    ),
    Table(
        *("judge_answers", "judges.JudgeAnswer", "judge__campaign"),
        kept="judge item question swapped upload value failed prompt reply model prompt_tokens "
        "completion_tokens given",
        # It may quote the endpoint's refusal, and so name an account.
        private="problem",
    ),
    Table(
        *("protocols", "protocol.Protocol", "campaign"),
        kept="campaign plan changed",
        anonymise=_without_contact,
    ),
    Table(
        *("reports", "metrics.Report", "campaign"),
        kept="campaign job json_text stamp",
        only=Q(job__state=Job.State.DONE),
        settle=_freshness,
        # A report names annotators throughout.
        is_private=True,
    ),
    # An anonymised archive is for publishing, and these hold a hidden gold and the teams' runs.
    Table(
        *("contests", "contests.Contest", "campaign"),
        kept="campaign state scoring_fields terms_fields language items_fields revision "
        "yardsticks judging_fields",
        is_private=True,
    ),
    Table(
        *("contest_items", "contests.CaseBlock", "contest__campaign"),
        kept="contest json_text",
        is_private=True,
    ),
    Table(
        *("contest_teams", "contests.Team", "contest__campaign"),
        kept="contest name",
        left_out="token_digest",
        is_private=True,
    ),
    Table(
        *("contest_runs", "contests.Submission", "contest__campaign"),
        kept="contest kind team name fingerprint notes job results deleted gold_notes sent chosen",
        is_private=True,
    ),
    Table(
        *("contest_outputs", "contests.OutputBlock", "run__contest__campaign"),
        kept="run json_text",
        is_private=True,
    ),
)
BY_NAME = {table.name: table for table in TABLES}
# Of two tables of one model, references lead to the first.
BY_MODEL = {table.model: table for table in reversed(TABLES)}
