"""Precision, recall and F1 from counts that are pooled over a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from metrics.automatic import Part
from metrics.automatic.base import PooledMetric, Tally, summed


class Matches(NamedTuple):
    matched: float
    predicted: float
    gold: float
    # Outputs that are misses even where there is nothing to find.
    unanswered: float = 0


def match_score(total: Tally, part: Part | None = None) -> float:
    """Finding nothing is right if there is nothing to find."""
    matched, predicted, gold, unanswered = total
    if not (predicted or gold):
        return float(not unanswered)
    whole = {"precision": predicted, "recall": gold}.get(part or "f1", (predicted + gold) / 2)
    return matched / whole if whole else 0.0


class MatchesMetric(PooledMetric[Matches]):
    def score_total(self, total: Tally, part: Part | None = None) -> float:
        return match_score(total, part)

    def combined(self, by_reference: Sequence[Matches]) -> Matches:
        if self.settings.references == "mean":
            return Matches(*(count / len(by_reference) for count in summed(by_reference)))
        best = self.settings.references == "best"
        return max(by_reference, key=match_score) if best else by_reference[0]
