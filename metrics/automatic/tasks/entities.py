"""Precision, recall and F1 of entities: strict as in CoNLL, or with MUC's half credit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import ClassVar, NamedTuple

from metrics.automatic.base import summed
from metrics.automatic.tasks import mentions
from metrics.automatic.tasks.counts import Matches, MatchesMetric, match_score
from metrics.automatic.tasks.mentions import Mention


class Outcome(NamedTuple):
    """A pair, or a mention that was left without one."""

    predicted: Mention | None
    gold: Mention | None
    credit: float = 0


class EntityF1(MatchesMetric):
    overlap_credit: ClassVar[float] = 0

    @property
    def recipe(self) -> str:
        return f"refs:{self.settings.references}|overlap:{self.overlap_credit}|tags:conlleval|v:1"

    def measure(self, texts: Sequence[str], references: Sequence[str]) -> list[Matches]:
        golds = mentions.read_gold(references)
        return [self.combined(list(map(_counts, self._outcomes(text, golds)))) for text in texts]

    def by_type(self, text: str, references: Sequence[str]) -> dict[str, Matches]:
        """These add up to the item's counts. A vague mention is shared among its types."""
        used = self._outcomes(text, mentions.read_gold(references))
        if self.settings.references == "best":
            used = [max(used, key=lambda outcomes: match_score(_counts(outcomes)))]
        elif self.settings.references == "first":
            used = used[:1]
        shares = defaultdict(list)
        for outcome in (each for outcomes in used for each in outcomes):
            types = next(filter(None, (outcome.predicted, outcome.gold))).types
            for name in types:
                shares[name].append([n / len(types) / len(used) for n in _counts([outcome])])
        return {name: Matches(*summed(each)) for name, each in shares.items()}

    def _outcomes(self, text: str, golds: Sequence[mentions.Mentions]) -> list[list[Outcome]]:
        output = mentions.read(text)
        mentions.check_fit(output, golds)
        return [_paired(output.found, gold.found, self.overlap_credit) for gold in golds]


class PartialEntityF1(EntityF1):
    overlap_credit = 0.5


def _counts(outcomes: Sequence[Outcome]) -> Matches:
    matched, predicted, gold = 0.0, 0, 0
    for outcome in outcomes:
        matched += outcome.credit
        predicted += outcome.predicted is not None
        gold += outcome.gold is not None
    return Matches(matched, predicted, gold)


def _paired(predicted: list[Mention], gold: list[Mention], overlap_credit: float) -> list[Outcome]:
    """Each mention is in at most one pair, and those with equal bounds pair first."""
    equal = set(predicted).intersection(gold)
    outcomes = [Outcome(each, each, 1) for each in predicted if each in equal]
    own, theirs = (_in_order(set(side) - equal) for side in (predicted, gold))
    for credit, pairs in ((1, _with_equal_bounds), (overlap_credit, _overlapping)):
        if credit and own and theirs:
            found = dict(pairs(own, theirs))
            taken = set(found.values())
            outcomes += [Outcome(*pair, credit) for pair in found.items()]
            own = [each for each in own if each not in found]
            theirs = [each for each in theirs if each not in taken]
    return outcomes + [Outcome(each, None) for each in own] + [Outcome(None, g) for g in theirs]


def _in_order(some: set[Mention]) -> list[Mention]:
    return sorted(some, key=lambda m: (m.end, m.start, len(m.types), sorted(m.types)))


def _is_right(predicted: Mention, gold: Mention) -> bool:
    """Naming more types than the gold allows is wrong, or naming them all would always pay."""
    return predicted.types <= gold.types


def _with_equal_bounds(
    predicted: list[Mention], gold: list[Mention]
) -> Iterator[tuple[Mention, Mention]]:
    bounds = attrgetter("start", "end")
    free = defaultdict(list)
    for each in gold:
        free[bounds(each)].append(each)
    for each in predicted:
        if match := next((one for one in free[bounds(each)] if _is_right(each, one)), None):
            free[bounds(each)].remove(match)
            yield each, match


def _overlapping(
    predicted: list[Mention], gold: list[Mention]
) -> Iterator[tuple[Mention, Mention]]:
    """In the order of their ends, each takes the first to end, which leaves the most pairs."""
    waiting = sorted(gold, key=attrgetter("start"), reverse=True)
    begun: list[Mention] = []
    for each in predicted:
        while waiting and waiting[-1].start < each.end:
            begun.append(waiting.pop())
        fitting = (one for one in begun if one.end > each.start and _is_right(each, one))
        if match := min(fitting, key=attrgetter("end"), default=None):
            begun.remove(match)
            yield each, match
