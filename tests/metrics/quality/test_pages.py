import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest import approx

from tests.clients import QUESTIONS, csv_rows, items_file

PAGE = "/campaigns/study/quality/"


def answer(rater, assignment, seconds=None, comment="", **values):
    subjects = [assignment["comparison"]] if assignment["comparison"] else None
    answers = [
        {"item": subject, "question": key, "value": value, "comment": comment}
        for subject in subjects or [item["id"] for item in assignment["items"]]
        for key, value in values.items()
    ]
    body = {"answers": answers, "seconds": seconds}
    return rater.post(f"assignments/{assignment['id']}/answers/", body)["assignment"]


def quality(organiser, query=""):
    return {
        row["name"]: row for row in organiser.get(f"campaigns/study/quality/{query}")["results"]
    }


def test_someone_who_always_picks_the_left_side_in_a_hurry_is_flagged_for_it(organiser):
    questions = [{"key": "better", "kind": "pairwise"}]
    # Sides are shuffled, and with fewer pairs the better one is too often mostly on the left.
    *careful, lazy = organiser.start(items=32, annotators=3, questions=questions)
    for rater in [*careful, lazy]:
        assignment = rater.next()
        while assignment:
            sides = assignment["items"]
            pick = sides[0] if rater is lazy else min(sides, key=lambda side: side["text"])
            assignment = answer(rater, assignment, 2 if rater is lazy else 20, better=pick["id"])
    [row] = csv_rows(organiser.http.get("campaigns/study/quality/?format=csv&flagged=true"))
    assert (row["name"], row["items"], row["longest_run"]) == (lazy.name, "48", "48")
    assert {"speed", "straight_lining"} <= set(row["flags"].split("|"))
    organiser.act("exclusions", {"annotators": [lazy.name], "reason": "Always left"})
    assert [row["agreement"] for row in quality(organiser, "?excluded=false").values()] == approx(
        [1, 1]
    )


def test_time_on_a_documents_screen_is_shared_among_its_outputs(organiser):
    [rater] = organiser.start(items=4, annotators=1, by_document=True)
    answer(rater, rater.next(), 60, coherence=1, fluency=2)
    row = quality(organiser)[rater.name]
    assert (row["items"], row["seconds_per_item"], row["agreement"]) == (4, 15, None)
    assert row["agreement_reason"] == "Fewer than 10 items are shared."


def test_uploaded_senses_are_compared_against_each_words_own_chance(organiser):
    organiser.create(questions=[{"key": "sense", "kind": "sense"}])
    organiser.upload("senses", "lemma,pos,sense,gloss\nbanco,n,a,Bench\nbanco,n,b,Bank\n")
    use = {"text": "banco", "lemma": "banco", "pos": "n", "start": 0, "end": 5}
    organiser.upload("items", "\n".join(json.dumps({"id": n} | use) for n in range(12)), "i.jsonl")
    rows = "".join(f"{n},ana,sense,a\n{n},ben,sense,{'ab'[n < 3]}\n" for n in range(12))
    organiser.upload("ratings", "item,annotator,criterion,value\n" + rows)
    assert quality(organiser)["ana"]["agreement"] == approx(0.5)


def test_excluding_and_taking_back_are_logged_and_move_the_seats(organiser, signed_in):
    ana, ben = organiser.start(items=3, annotators=2, raters_per_item=1)
    ana.rate_all()
    form = {"annotators": [ana.name], "excluded": "true"}
    refused = signed_in.post(PAGE, form | {"reason": " "})
    assert "Give a reason" in refused.text and f'value="{ana.name}" checked' in refused.text
    page = signed_in.post(PAGE, form | {"reason": "<b>Too fast</b>"}, follow=True)
    assert "&lt;b&gt;Too fast" in page.text and "Excluded: 1." in page.text
    assert (organiser.progress()["rated"], ana.offer()["reason"]) == (0, "excluded")
    assert ben.name not in signed_in.get(f"{PAGE}?show=excluded&order=seconds").text
    organiser.act("exclusions", {"annotators": [ana.name], "excluded": False, "reason": "Wrong"})
    assert organiser.progress()["rated"] == 3
    log = organiser.get("campaigns/study/exclusions/")["results"]
    assert [(row["excluded"], row["reason"], row["decided_by"]) for row in log] == [
        (True, "<b>Too fast</b>", "first"),
        (False, "Wrong", "first"),
    ]


def test_one_wrong_name_excludes_nobody(organiser):
    [ana] = organiser.start(items=1, annotators=1)
    refusal = organiser.act("exclusions", {"annotators": [ana.name, "x"], "reason": "Why"}, 400)
    assert refusal["detail"] == "There is no annotator called x."
    organiser.act("exclusions", {"annotators": [ana.name], "excluded": False, "reason": "Why"}, 409)
    assert organiser.get("campaigns/study/exclusions/")["count"] == 0


def test_the_page_makes_as_many_queries_for_many_annotators_as_for_one(organiser, signed_in):
    organiser.start(items=2, annotators=1)[0].rate_all()
    with CaptureQueriesContext(connection) as for_one:
        signed_in.get(PAGE)
    count = len(for_one)
    organiser.raters(120)[0].rate_all()
    with CaptureQueriesContext(connection) as for_many:
        page = signed_in.get(PAGE)
    assert len(for_many) == count and "Page 1 of 2" in page.text


def test_another_organiser_sees_nothing(organiser, organiser_called):
    organiser.create()
    for path in ("quality", "exclusions", "remarks"):
        organiser_called("second").get(f"campaigns/study/{path}/", expect=404)


@pytest.fixture
def written(organiser):
    organiser.create(questions=[*QUESTIONS, {"key": "why", "kind": "text", "required": False}])
    organiser.upload("items", items_file(3), "items.jsonl")
    organiser.act("open")
    [rater] = organiser.raters(1)
    assignment = rater.next()
    for why, comment in [("Falta la CONCLUSIÓN", "=1+1 <i>odd</i>"), ("", ""), ("100% Верно", "")]:
        assignment = answer(rater, assignment, comment=comment, coherence=1, fluency=2, why=why)
    return organiser


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("", ["=1+1 <i>odd</i>", "Falta la CONCLUSIÓN", "100% Верно"]),
        ("search=conclusion falta", ["Falta la CONCLUSIÓN"]),
        ("search=вЕрно", ["100% Верно"]),
        ("search=%25", ["100% Верно"]),
        ("criterion=fluency", ["=1+1 <i>odd</i>"]),
        ("kind=answer&limit=1&offset=1", ["100% Верно"]),
        ("annotator=nobody", []),
    ],
)
def test_free_text_is_searched_in_any_case_and_script(written, query, texts):
    found = written.get(f"campaigns/study/remarks/?{query}")["results"]
    assert [remark["text"] for remark in found] == texts


def test_free_text_stays_text_on_the_page_and_in_a_spreadsheet(written, signed_in):
    page = signed_in.get(f"{PAGE}remarks/?search=odd").text
    assert "&lt;i&gt;odd" in page and "Summary" in page and "Falta" not in page
    first = csv_rows(written.http.get("campaigns/study/remarks/?format=csv&kind=&system="))[0]
    assert (first["text"], first["criteria"]) == ("'=1+1 <i>odd</i>", "coherence|fluency|why")
