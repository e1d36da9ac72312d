import json

import pytest
from pytest import approx

from annotation.files.source import Source
from annotation.jobs.workers import run_here
from annotation.models import Job, Question
from contests import jobs, runs
from contests.models import Team
from tests.contests.helpers import Contest, run_file, values

QUESTIONS = [
    {"id": "q1", "question": "Capital of France?", "gold": "Paris"},
    {"id": "q2", "question": "Capital of Peru?"},
    {"id": "q3", "question": "Capital of Chad?"},
]
RUNS = {
    "north": {"q1": "paris", "q2": "Lima", "q3": "Abuja"},
    "south": {"q1": "The City of Light", "q2": "lima.", "q3": "Abuja"},
    "west": {"q1": "Lyon", "q2": "Quito", "q3": ""},
}


def is_right(text):
    return text in ("Lima", "The City of Light")


def figures(contest, metric="exact_match"):
    rows = contest.board().items()
    return {name: (values(row)[metric], row["unjudged"]) for name, row in rows if row["sent"]}


def answered(organiser, **rules):
    contest = Contest(organiser, "answers", **rules)
    for team, run in zip(contest.start(QUESTIONS, list(RUNS)), RUNS.values(), strict=True):
        team.submit(run)
    return contest


def test_equal_outputs_are_judged_once_and_blind_and_become_the_gold(organiser):
    contest = answered(organiser)
    assert figures(contest) == {"north": (1, approx(2 / 3)), "south": (0, 1), "west": (0, 1)}
    result = contest.pool()
    assert (result["outputs"], result["added"], contest.pool()["added"]) == (8, 5, 0)
    seen = contest.judge(is_right)
    texts = sorted(each["items"][0]["text"] for each in seen)
    assert texts == ["Abuja", "Lima", "Lyon", "Quito", "The City of Light"]
    assert [name for name in [*RUNS, "Paris"] if name in json.dumps(seen)] == []
    # Nobody answered q3 rightly, and it still counts.
    two_thirds = (approx(2 / 3), 0)
    assert figures(contest) == {"north": two_thirds, "south": two_thirds, "west": (0, 0)}
    assert not organiser.get(contest.path)["pool"]["has_new_judgments"]

    [late] = contest.teams("late")
    late.submit({"q1": "city of light", "q2": "LIMA", "q3": "N'Djamena"})
    assert figures(contest)["late"] == approx((2 / 3, 1 / 3)) and contest.pool()["added"] == 1


def test_a_tie_stays_unjudged_and_an_excluded_judges_verdicts_go(organiser):
    contest = answered(organiser, raters_per_item=2)
    contest.pool()
    contest.judge(is_right, lambda text: is_right(text) or text == "Lyon")
    pool = organiser.get(contest.path)["pool"]["in_gold"]
    assert [pool[count] for count in ("accepted", "rejected", "undecided")] == [2, 2, 1]
    assert pool["agreement"]["value"] == approx(0.8) and figures(contest)["west"] == (0, 0.5)
    organiser.act("exclusions", {"annotators": ["annotator-1"], "reason": "Simulated"})
    assert organiser.get(contest.path)["pool"]["has_new_judgments"]
    contest.rescore()
    assert figures(contest)["west"] == (approx(1 / 3), 0)


def test_the_top_of_trec_runs_is_pooled_and_scored_as_trec_eval_does(organiser):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    contest = Contest(organiser, "ranking", depth=2, metrics=["map", "mrr", "precision_at_5"])
    topics = [{"id": query, "query": "rain"} for query in ("t1", "t2")]
    teams = contest.start(topics, "ab", files={"judgments": ("qrels", b"t1 0 d1 2\nt1 0 d9 1\n")})
    ranked = {"a": ["d1", "d2", "d3", "d4"], "b": ["d3", "d7", "d2", "d1"]}
    scores = {name: {d: 9.0 - n for n, d in enumerate(docs)} for name, docs in ranked.items()}
    for team, (name, own) in zip(teams, scores.items(), strict=True):
        lines = [f"{t} Q0 {d} 0 {score} {name}\n" for t in ("t1", "t2") for d, score in own.items()]
        assert "run lacks 1 test item: t2" in team.refusal("".join(lines[:4]), "run")
        assert "run, line 9: no test" in team.refusal("".join(lines) + "t3 Q0 d1 0 1 x\n", "run")
        team.submit("".join(lines), name="run")
    assert figures(contest, "map")["a"] == (0.5, 0.75)
    result = contest.pool("id,text\nd1,dry\nd2,dry\nd3,wet\nd4,wet\n")
    assert result["added"] == 5 and "1 document (d7)" in result["notes"][0]
    contest.judge(lambda text: text == "wet")
    judged = {"t1": {"d1": 2, "d9": 1, "d2": 0, "d3": 1}, "t2": {"d1": 0, "d2": 0, "d3": 1}}
    measures = ("map", "recip_rank", "P_5")
    for name, own in scores.items():
        found = pytrec_eval.RelevanceEvaluator(judged, measures).evaluate(
            dict.fromkeys(judged, own)
        )
        expected = [(found["t1"][each] + found["t2"][each]) / 2 for each in measures]
        assert list(values(contest.board()[name]).values()) == approx(expected)
    assert [contest.board()[name]["unjudged"] for name in "ab"] == [0, 0.5]


@pytest.mark.parametrize(
    ("task", "gold", "spellings", "shown"),
    [
        ("labels", "cat", ["Dog", "dog"], "Dog"),
        ("entities", ["B-LOC", "O"], [["I-ORG", "O"], "S-ORG O"], "[Lima · ORG] wins"),
        ("parses", "(S Lima wins)", ["(V Lima  wins)", "[V Lima wins]"], "(V Lima  wins)"),
        ("text", "Lima lost", ["Peru  won", " Peru won"], "Peru  won"),
    ],
)
def test_every_task_pools_its_spellings_as_one(organiser, task, gold, spellings, shown):
    contest = Contest(organiser, task, metrics=["rouge1"] * (task == "text"))
    teams = contest.start([{"id": "1", "text": "Lima wins", "gold": gold}], "ab")
    for team, spelling in zip(teams, spellings, strict=True):
        assert team.submit({"1": spelling})["results"]["public"]["scores"][0]["value"] == 0
    contest.pool()
    [seen] = contest.judge(bool)
    assert (seen["source"], seen["items"][0]["text"]) == ("Lima wins", shown)
    assert [contest.board()[name]["scores"][0]["value"] for name in "ab"] == [1, 1]


@pytest.mark.parametrize("interrupted", [jobs.SCORE_TASK, jobs.RESCORE_TASK])
def test_no_run_keeps_a_score_against_the_old_gold(organiser, monkeypatch, interrupted):
    """One worker is in the middle of its job while another does the whole of its own."""
    contest = answered(organiser)
    contest.pool()
    organiser.act("open")
    organiser.raters(1)[0].answer_all(
        verdict=lambda item: "yes" if is_right(item["text"]) else "no"
    )
    content = run_file({"q1": "Lyon", "q2": "Lima", "q3": "Abuja"}).encode()

    def queued(name):
        if name == jobs.RESCORE_TASK:
            return Job.objects.get(pk=contest.act("rescore", expect=202)["job"])
        return runs.submit(Team.objects.get(name="west"), Source("late.jsonl", content)).job

    [other] = waiting = [*{jobs.SCORE_TASK, jobs.RESCORE_TASK} - {interrupted}]
    read = jobs.outputs_of

    def interrupt(run):
        if waiting:
            waiting.clear()
            run_here(queued(other))
        return read(run)

    monkeypatch.setattr(jobs, "outputs_of", interrupt)
    run_here(queued(interrupted))
    assert not waiting and figures(contest)["west"] == (approx(1 / 3), 0)


def test_pooling_needs_its_question(organiser):
    contest = answered(organiser)
    question = Question.objects.get()
    question.config["labels"] = ["good", "bad"]
    question.save()
    assert "labels are yes and no" in organiser.http.post(f"{contest.path}pool/").json()["detail"]
