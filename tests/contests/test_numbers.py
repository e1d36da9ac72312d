"""A leaderboard's figures, beside scikit-learn's, SciPy's, statsmodels' and sacreBLEU's."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
import sacrebleu
from pytest import approx
from scipy import stats
from sklearn.metrics import accuracy_score, f1_score
from statsmodels.stats.multitest import multipletests

from contests.marking import marker
from contests.marking.cases import Case
from contests.marking.kinds import task_for
from contests.marking.marker import Marker
from contests.marking.rules import Scoring
from contests.marking.standings import Entrant, standings
from contests.marking.yardsticks import HELD_OUT, yardsticks
from tests.contests.helpers import Contest, values


def labelled(count, seed=0):
    random = Random(seed)
    return {f"i{n}": random.choice("aaabbc") for n in range(count)}


def guesses(gold, skill, seed):
    random = Random(seed)
    return {id: g if random.random() < skill else random.choice("abc") for id, g in gold.items()}


def marker_of(task, golds, shown=None, **scoring):
    cases = [
        Case(f"i{n}", "", "public", {"source": shown[n] if shown else ""}, gold, {}, {}, {})
        for n, gold in enumerate(golds)
    ]
    return Marker(task_for(Scoring(task=task, **scoring), "en"), cases)


def made(*arguments, **options):
    found = yardsticks(marker_of(*arguments, **options), [])
    return {each.name: each.results["public"] for each in found}


def test_scores_intervals_ranks_and_folds_of_each_part(organiser):
    gold = labelled(300)
    items = [{"id": id, "text": "t", "gold": label} for id, label in gold.items()]
    contest = Contest(organiser, "labels")
    skills = {"best": 0.9, "close": 0.85, "weak": 0.3, "weaker": 0.25}
    teams = contest.start(items, list(skills), private=0.4, folds=3, seed=1)
    runs = {name: guesses(gold, skill, name) for name, skill in skills.items()}
    for team, run in zip(teams, runs.values(), strict=True):
        team.submit(run)
    rows = contest.items()
    for part, size in (("public", 180), ("private", 120)):
        ids = [row["id"] for row in rows if row["split"] == part]
        board, truth = contest.board(part), [gold[id] for id in ids]
        hits = {
            name: np.array([run[i] == gold[i] for i in ids], float) for name, run in runs.items()
        }
        pairs = list(combinations(runs, 2))
        p = multipletests([stats.ttest_rel(hits[a], hits[b]).pvalue for a, b in pairs], method="h")
        decided = [sorted(pair, key=lambda n: hits[n].mean()) for pair in np.array(pairs)[p[0]]]
        assert len(ids) == size and 0 < len(decided) < len(pairs)
        for name, run in runs.items():
            row, own = board[name], [run[id] for id in ids]
            expected = accuracy_score(truth, own), f1_score(truth, own, average="macro")
            assert tuple(values(row).values()) == approx(expected)
            interval = stats.ttest_1samp(hits[name], 0).confidence_interval()
            assert (row["scores"][0]["low"], row["scores"][0]["high"]) == approx(interval)
            lost, won = (sum(pair[side] == name for pair in decided) for side in (0, 1))
            assert (row["best_rank"], row["worst_rank"]) == (1 + lost, 4 - won)
            folds = np.array([row["fold"] for row in rows if row["split"] == part])
            by_fold = [hits[name][folds == fold].mean() for fold in "123"]
            [found] = row["breakdowns"]
            assert [each["value"] for each in found["slices"]] == approx(by_fold)
            assert [found["mean"], found["spread"]] == approx(
                [np.mean(by_fold), stats.tstd(by_fold)]
            )
        assert values(board["most frequent label"])["accuracy"] == approx(truth.count("a") / size)
        assert board["most frequent label"]["rank"] is None


def test_an_interval_leaves_out_whole_documents():
    right = Random(1).choices([0, 1, 2, 3], k=12)
    cases = [
        Case(f"{d}-{n}", f"d{d}", "public", {}, ["yes"], {}, {}, {})
        for d in range(12)
        for n in range(3)
    ]
    outputs = ["yes" if n < hits else "no" for hits in right for n in range(3)]
    expected = stats.ttest_1samp(np.array(right) / 3, 0).confidence_interval()
    for task in ("labels", "answers"):
        marks = Marker(task_for(Scoring(task=task), "en"), cases).mark(outputs)
        score = marks.results["public"].scores[0]
        assert (score.low, score.high) == approx(expected)


def test_groups_of_documents_give_nearly_the_same_interval():
    gold = labelled(10 * marker.MOST_REPLICATES)
    run = guesses(gold, 0.6, 1)
    marks = marker_of("labels", [[each] for each in gold.values()]).mark(list(run.values()))
    score = marks.results["public"].scores[0]
    low, high = stats.ttest_1samp([float(run[i] == gold[i]) for i in gold], 0).confidence_interval()
    assert len(marks.deleted["public"]) == marker.MOST_REPLICATES
    assert score.high - score.low == approx(high - low, rel=0.05)


def test_bleu_is_the_corpus_score_and_its_jackknife_recomputes_it():
    random = Random(0)
    golds = [" ".join(random.choices("abcdef", k=12)) for _ in range(15)]
    outputs = [" ".join(gold.split()[random.randrange(5) :]) + " z" for gold in golds]
    marks = marker_of("text", [[gold] for gold in golds], metrics=["bleu"]).mark(outputs)

    def bleu(without=None):
        kept = [n for n in range(15) if n != without]
        return sacrebleu.corpus_bleu([outputs[n] for n in kept], [[golds[n] for n in kept]]).score

    assert marks.results["public"].scores[0].value == approx(bleu() / 100)
    assert sorted(marks.deleted["public"]) == approx(sorted(bleu(n) / 100 for n in range(15)))


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_equal_runs_share_a_rank_and_a_gap_on_every_document_counts(lower_is_better):
    perfect, hopeless = Entrant(1.0, np.ones(20)), Entrant(0.0, np.zeros(20))
    found = standings([perfect, perfect, hopeless], lower_is_better)
    ranges = [(each.value, each.low, each.high) for each in found]
    tied, alone = ((2, 2, 3), (1, 1, 1)) if lower_is_better else ((1, 1, 2), (3, 3, 3))
    assert ranges == [tied, tied, alone]


def test_evenly_frequent_labels_have_a_baseline_of_chance():
    [result] = made("labels", [["a"], ["b"]] * 10).values()
    assert result.scores[0].value == 0.5


def test_the_human_bound_holds_out_one_reference():
    golds = [["Paris", "paris"], ["Lima", "Quito"], ["Rome"]]
    result = made("answers", golds)[HELD_OUT]
    assert (result.items, result.scores[0].value) == (2, 0.5)
    assert HELD_OUT not in made("answers", golds, independent_references=False)


def test_each_task_has_a_baseline_that_never_reads_its_own_item():
    relevant = [["d1", "d2"], ["d1"], ["d3"]]
    # d1 d3, d1 d2 d3 and d1 d2: average precisions of 1/2, 1 and 0.
    assert made("ranking", relevant)["documents most often relevant"].scores[0].value == 0.5
    tags = [['["B-PER", "O"]'], ['["B-PER", "O"]'], ['["B-LOC", "O"]']]
    [result] = made("entities", tags, ["Ana sings", "Ana runs", "Lima sleeps"]).values()
    assert [score.value for score in result.scores] == approx([0.8, 1, 2 / 3])
    # It gets the root and (b c) of the first tree, and only the root of the second.
    [result] = made("parses", [["(S a (S b c))"], ["[S [S a b] c]"]]).values()
    assert result.scores[0].value == 0.75
    lead = "One cat sat. Two dogs ran. Three birds sang."
    found = made("text", [[lead]], [f"{lead} Four fish swam."], metrics=["rouge1"])
    assert found["lead-3 sentences"].scores[0].value == 1 and "random-3 sentences" in found


def test_a_persons_answers_may_cover_some_items(organiser):
    contest = Contest(organiser, "labels")
    contest.start([{"id": n, "text": "t", "label": n % 2} for n in range(20)])
    contest.add("human", "second", {0: 0, 1: 1.0, 2: 1, 3: "1"})
    row = contest.board()["second.jsonl"]
    assert (row["kind"], row["items"], values(row)["accuracy"]) == ("human", 4, 0.75)


def test_a_misspelt_label_adds_no_class_to_the_macro_average():
    gold = ["x", "y"] * 50
    run = ["xx", *gold[1:]]
    [score] = (
        marker_of("labels", [[g] for g in gold], metrics=["f1"]).mark(run).results["public"].scores
    )
    assert score.value == approx(f1_score(gold, run, labels=["x", "y"], average="macro"))
    assert score.low > 0.95 and "classes:gold" in score.signature
