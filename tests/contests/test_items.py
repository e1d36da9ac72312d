"""The organiser's file, and what may change when."""

from collections import Counter

import pytest

from tests.clients import csv_rows
from tests.contests.helpers import Contest, Team, values

ITEMS = [
    {"id": f"i{n}", "document": f"d{n // 2}", "text": f"Text {n}", "label": "ab"[n // 2 % 5 == 0]}
    for n in range(200)
]


def test_training_items_come_with_their_gold_and_documents_stay_whole(organiser):
    contest = Contest(organiser, "labels")
    [team] = contest.start(ITEMS, train=0.5, validation=0.1, private=0.5, seed=3)
    rows = contest.items()
    sizes = {"train": 100, "validation": 20, "public": 40, "private": 40}
    assert Counter(row["split"] for row in rows) == sizes
    assert Counter(r["split"] for r in rows if r["gold"] == "b") == {
        k: n / 5 for k, n in sizes.items()
    }
    assert len({(row["document"], row["split"]) for row in rows}) == 100
    train = csv_rows(team.http.get(f"{team.path}items/?part=train&format=csv"))
    assert [row["id"] for row in train] == [row["id"] for row in rows if row["split"] == "train"]
    assert list(train[0]) == ["id", "text", "gold"]
    test = csv_rows(team.http.get(f"{team.path}items/?format=csv"))
    assert len(test) == 80 and list(test[0]) == ["id", "text"]
    assert "no test item has the id" in team.refusal({row["id"]: "a" for row in rows})


def test_a_files_own_split_and_folds_are_kept(organiser):
    contest = Contest(organiser, "labels")
    rows = ["1,t,a,Train,1", "2,t,a,dev,1", "3,t,a,public,1", "4,t,b,public,2", "5,t,b,private,2"]
    contest.upload("id,text,gold,split,fold\n" + "\n".join(rows), name="items.csv")
    parts = ["train", "validation", "public", "public", "private"]
    assert [row["split"] for row in contest.items()] == parts
    assert contest.board()["most frequent label"]["breakdowns"][0]["mean"] == 0.5


@pytest.mark.parametrize(
    ("task", "content", "options", "message"),
    [
        ("text", "id,source,gold\n1,s,g\n2,s,\n", {}, "row 3, column gold: there is no gold"),
        ("parses", "id,tree\n1,(S a\n", {}, "row 2, column tree: the tree lacks 1 closing"),
        ("labels", "id,tweet,gold\n1,s,g\n", {}, "no column for the teams to work on"),
        ("labels", "id,text,gold\n1,s,g\n", {"shown": "gold"}, "apart from its id and gold"),
        ("labels", "id,text,gold\n1,s,g\n", {}, "too few documents (1) for a private part"),
        ("labels", "id,text,gold\n1,s,g\n2,s,g\n", {"folds": 2}, "2 folds need at least 2"),
        ("labels", "id,text,document,split\n1,s,d,train\n2,s,d,test\n", {}, "is in train in row 2"),
    ],
)
def test_a_faulty_file_is_refused(organiser, task, content, options, message):
    contest = Contest(organiser, task)
    assert message in contest.upload(content, 400, "items.csv", **options)["detail"]
    contest.act("open", expect=409)


def test_a_shown_column_that_holds_the_gold_is_pointed_out(organiser):
    items = [{"id": n, "text": f"answer {n}", "references": [f"answer {n}"]} for n in range(4)]
    [note] = Contest(organiser, "answers").upload(items)["items"]["notes"]
    assert "The column text, which teams get, equals the gold in 4 items" in note


def test_a_draft_is_rescored_when_its_metrics_change_and_opening_freezes_them(organiser):
    contest = Contest(organiser, "labels")
    contest.upload(ITEMS, private=0)
    contest.add("baseline", "all-b", {item["id"]: "b" for item in ITEMS})
    assert "cannot be scored by bleu" in contest.change(400, metrics=["bleu"])["detail"]
    contest.change(metrics=["balanced_accuracy"])
    assert contest.board() == {}
    organiser.wait()
    assert values(contest.board()["all-b.jsonl"]) == {"balanced_accuracy": 0.5}
    contest.act("open")
    contest.change(409, metrics=["accuracy"])
    contest.upload(ITEMS, 409)
    assert contest.change(quota=2)["rules"]["quota"] == 2


def test_an_archive_holds_the_contest_unless_it_is_anonymised(organiser):
    contest = Contest(organiser, "labels")
    [team] = contest.start(ITEMS, private=0.5)
    team.submit({item["id"]: "a" for item in ITEMS})
    before = contest.board("private")
    for slug, query in (("public", "?anonymised=true"), ("copy", "")):
        files = {"file": ("a.zip", organiser.http.get(f"campaigns/study/archive/{query}").content)}
        contest.done(
            organiser.http.post("archives/", files=files, data={"slug": slug}).json()["job"]
        )
    organiser.get("campaigns/public/contest/", expect=404)
    contest.slug, contest.path = "copy", "campaigns/copy/contest/"
    assert contest.board("private") == before
    [restored] = organiser.get(f"{contest.path}teams/")["results"]
    team = Team(contest.act(f"teams/{restored['id']}/link", expect=201), contest)
    assert team.submit({item["id"]: "b" for item in ITEMS})["counts"] and team.left() == 8
