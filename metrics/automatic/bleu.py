"""BLEU (Papineni et al. 2002), through sacreBLEU, from 0 to 1."""

from collections.abc import Sequence
from importlib.metadata import version

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_char import TokenizerChar
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

from metrics.automatic import Part
from metrics.automatic.base import PooledMetric, Tally

# sacreBLEU's Japanese tokeniser needs MeCab and a dictionary, and it has none for Thai.
TOKENISERS = {"english": "13a", "spaced": "13a", "chinese": "zh", "unspaced": "char"}
SMOOTHING = "exp"
LONGEST = 4

# The lengths of the text and its nearest reference, its matches by order, its n-grams by order.
Counts = tuple[int, ...]


class Bleu(PooledMetric[Counts]):
    @property
    def recipe(self) -> str:
        return (
            f"refs:all|case:{'lc' if self.settings.lowercase else 'mixed'}"
            f"|tok:{TOKENISERS[self.settings.writing]}"
            f"|smooth:{SMOOTHING}|eff:yes|sacrebleu:{version('sacrebleu')}"
        )

    def measure(self, texts: Sequence[str], references: Sequence[str]) -> list[Counts]:
        # A corpus of one segment, so that the references' n-grams are counted once for all texts.
        bleu = BLEU(
            lowercase=self.settings.lowercase,
            tokenize=TOKENISERS[self.settings.writing],
            references=[[reference] for reference in references],
        )
        scores = [bleu.corpus_score([text], None) for text in texts]
        forget_tokenised()
        return [(each.sys_len, each.ref_len, *each.counts, *each.totals) for each in scores]

    def score_total(self, total: Tally, part: Part | None = None) -> float:
        length, reference_length, *ngrams = map(round, total)
        pooled = BLEU.compute_bleu(
            correct=ngrams[:LONGEST],
            total=ngrams[LONGEST:],
            sys_len=length,
            ref_len=reference_length,
            smooth_method=SMOOTHING,
            # Otherwise a text of under four words scores 0, even against itself.
            effective_order=True,
        )
        # Rounding in the logarithms puts a perfect match at 100.00000000000004.
        return min(pooled.score / 100, 1.0)


def forget_tokenised() -> None:
    """Each of sacreBLEU's tokenisers would keep 65,536 texts for the life of a worker."""
    for tokeniser in (Tokenizer13a, TokenizerChar, TokenizerRegexp, TokenizerZh):
        tokeniser.__call__.cache_clear()
