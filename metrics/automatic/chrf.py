"""chrF (Popović 2015) with sacreBLEU's defaults, from 0 to 1."""

from collections import Counter
from collections.abc import Sequence
from operator import add

from metrics.automatic import Part
from metrics.automatic.base import PooledMetric, Tally

LONGEST = 6
BETA = 2

# For each length of n-gram in turn: how many the text has, the reference has, and both have.
Counts = tuple[int, ...]


class Chrf(PooledMetric[Counts]):
    @property
    def recipe(self) -> str:
        case = "lc" if self.settings.lowercase else "mixed"
        return f"refs:all|case:{case}|nc:{LONGEST}|nw:0|beta:{BETA}|space:no|eff:yes|v:1"

    def measure(self, texts: Sequence[str], references: Sequence[str]) -> list[Counts]:
        targets = [self._ngrams(reference) for reference in references]
        outputs = map(self._ngrams, texts)
        return [max((_counts(output, one) for one in targets), key=_f) for output in outputs]

    def score_total(self, total: Tally, part: Part | None = None) -> float:
        return _f(total)

    def _ngrams(self, text: str) -> list[set[str]]:
        characters = "".join((text.lower() if self.settings.lowercase else text).split())
        ngrams = list(characters)
        by_length = [_with_repeats(ngrams)]
        for length in range(1, LONGEST):
            ngrams = list(map(add, ngrams, characters[length:]))
            by_length.append(_with_repeats(ngrams))
        return by_length


def _with_repeats(ngrams: list[str]) -> set[str]:
    """Each repeat is a member of its own, so that an intersection counts clipped matches."""
    counts = Counter(ngrams)
    repeats = (f"{gram} {k}" for gram, n in counts.items() if n > 1 for k in range(1, n))
    return {*counts, *repeats}


def _counts(output: list[set[str]], target: list[set[str]]) -> Counts:
    counts: list[int] = []
    for own, theirs in zip(output, target, strict=True):
        counts += (len(own) if theirs else 0, len(theirs), len(own & theirs))
    return tuple(counts)


def _f(counts: Tally) -> float:
    precision = recall = 0.0
    lengths = 0
    for own, theirs, shared in zip(counts[::3], counts[1::3], counts[2::3], strict=True):
        if own and theirs:
            precision += shared / own
            recall += shared / theirs
            lengths += 1
    if not precision:
        return 0.0
    precision, recall = precision / lengths, recall / lengths
    return (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)
