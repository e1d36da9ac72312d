"""Mean average precision, mean reciprocal rank and precision at k, as trec_eval defines them.

The precision at each rank is scikit-learn's. pytrec_eval is only the tests' oracle: it has no
wheel for Linux on ARM, where installing it would need a compiler and a download from GitHub.
ir-measures requires it, and ranx needs numba.
"""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from math import fsum

import numpy as np
from sklearn.metrics import precision_recall_curve

from metrics.automatic.base import MeanMetric, Settings
from metrics.automatic.tasks import rankings

LOWEST_RELEVANT = 1


class _RankingMetric(MeanMetric):
    @property
    def recipe(self) -> str:
        return f"relevant:{LOWEST_RELEVANT}+|unjudged:irrelevant|v:1"

    def measure(self, texts: Sequence[str], references: Sequence[str]) -> list[float]:
        grades = rankings.read_gold(references)
        relevant = {document for document, grade in grades.items() if grade >= LOWEST_RELEVANT}
        hits = (
            tuple(rank for rank, each in enumerate(documents, 1) if each in relevant)
            for documents in map(rankings.read, texts)
        )
        return [self.of_hits(ranks, len(relevant)) if ranks else 0.0 for ranks in hits]

    @abstractmethod
    def of_hits(self, ranks: tuple[int, ...], relevant: int) -> float:
        """From the ranks of the relevant documents that were found, and how many there are."""


class AveragePrecision(_RankingMetric):
    def of_hits(self, ranks: tuple[int, ...], relevant: int) -> float:
        return fsum(_precisions_at(ranks)) / relevant


class ReciprocalRank(_RankingMetric):
    def of_hits(self, ranks: tuple[int, ...], relevant: int) -> float:
        return _precisions_at(ranks[:1])[0]


class PrecisionAt(_RankingMetric):
    def __init__(self, settings: Settings, cutoff: int) -> None:
        super().__init__(settings)
        self._cutoff = cutoff

    def of_hits(self, ranks: tuple[int, ...], relevant: int) -> float:
        # A shorter ranking is divided by the cut-off too, where the library's curve has ended.
        return sum(rank <= self._cutoff for rank in ranks) / self._cutoff


@lru_cache(maxsize=4096)
def _precisions_at(ranks: tuple[int, ...]) -> list[float]:
    """A call takes a millisecond, and most queries have their few hits at the same ranks."""
    every_rank = np.arange(1, ranks[-1] + 1)
    is_hit = np.isin(every_rank, ranks)
    precision, _, _ = precision_recall_curve(is_hit, -every_rank)
    # The curve runs from the last rank up, and ends with a point for no document.
    found: list[float] = precision[-2::-1][is_hit].tolist()
    return found
