import json
from random import Random

import pytest
from pytest import approx
from seqeval import metrics as seqeval

from metrics.automatic.base import Settings, summed
from metrics.automatic.faults import canonical
from metrics.automatic.tasks.counts import match_score
from metrics.automatic.tasks.entities import EntityF1, PartialEntityF1
from tests.metrics.automatic.tasks.helpers import corpus_scores, scores
from tests.metrics.automatic.tasks.simulated import tag_pair

STRICT = ("entity_precision", "entity_recall", "entity_f1")


@pytest.mark.parametrize("places", ["BI", "BIES"])
def test_strict_scores_equal_seqeval_overall_and_by_type(places):
    random = Random(places)
    pairs = [tag_pair(random, places, errors=0.2) for _ in range(200)]
    outputs, golds = map(list, zip(*pairs, strict=True))
    report = seqeval.classification_report(golds, outputs, output_dict=True)
    expected = [report["micro avg"][name] for name in ("precision", "recall", "f1-score")]
    texts = [(" ".join(output), gold) for output, gold in pairs]
    assert corpus_scores(texts, *STRICT) == approx(expected)
    assert corpus_scores([(canonical(STRICT, a), b) for a, b in texts], *STRICT) == approx(expected)
    by_type = [EntityF1(Settings("english")).by_type(*pair) for pair in texts]
    for name in ("PER", "ORG"):
        total = summed([each[name] for each in by_type if name in each])
        assert (total[2], match_score(total)) == approx(
            (report[name]["support"], report[name]["f1-score"])
        )


@pytest.mark.parametrize(
    ("text", "gold", "strict", "partial"),
    [
        ("B-PER O", "B-PER I-PER", 0, 0.5),
        ("B-ORG I-ORG", "B-PER I-PER", 0, 0),
        ("B-PER B-PER", "B-PER I-PER", 0, 1 / 3),
        ("B-PER L-PER U-LOC", "I-PER I-PER I-LOC", 1, 1),
        ("B-ORG I-ORG", "B-PER|ORG I-ORG|PER", 1, 1),
        ("B-LOC", "B-PER|ORG", 0, 0),
        ("B-PER|ORG|LOC", "B-PER|ORG", 0, 0),
        ("", "B-PER", 0, 0),
        ("O", "O", 1, 1),
        ("B-PER O", ["B-ORG O", "B-PER O"], 1, 1),
        ('[["PER", 0, 5]]', '[{"start": 0, "end": 5, "label": ["PER", "ORG"]}]', 1, 1),
        ('[[0, 5, "A"]]', '[[5, 9, "A"]]', 0, 0),
        ('[[0, 5, "A"], [0, 2, "A"]]', '[[0, 2, "A"]]', 2 / 3, 2 / 3),
    ],
)
def test_small_cases(text, gold, strict, partial):
    assert scores(text, gold, "entity_f1", "entity_partial_f1") == approx([strict, partial])


def test_overlaps_are_paired_as_well_as_scipy_pairs_them():
    from scipy.optimize import linear_sum_assignment

    random, metric = Random(1), PartialEntityF1(Settings("english"))
    for _ in range(200):
        # The parity of its start keeps a span from equalling one on the other side.
        own, gold = (
            {(a, a + random.randint(1, 9), "A") for a in random.choices(range(odd, 24, 2), k=5)}
            for odd in (0, 1)
        )
        overlaps = [[a < d and c < b for c, d, _ in gold] for a, b, _ in own]
        pairs = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
        (found,) = metric.measure([json.dumps([*own])], [json.dumps([*gold])])
        assert found.matched == sum(overlaps[a][b] for a, b in pairs) / 2


def test_a_vague_mention_counts_for_the_type_that_found_it_or_else_is_shared():
    by_type = EntityF1(Settings("english")).by_type("B-A O", ["B-A|B B-A|B"])
    assert by_type == {"A": (1, 1, 1.5, 0), "B": (0, 0, 0.5, 0)}
