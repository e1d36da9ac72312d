"""Which nodes of a tree are its constituents, for every metric of parses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from annotation.errors import InputError
from metrics.automatic.base import Measurement, Metric, Settings
from metrics.automatic.tasks import trees
from metrics.automatic.tasks.trees import Tree

_WRAPPERS = ("", "ROOT", "TOP")
_PHRASES = frozenset(("S", "SBAR", "NP", "VP", "PP", "ADJP", "ADVP"))
# Those of evalb's COLLINS.prm, which published figures for the Penn Treebank use.
_PUNCTUATION = frozenset((",", ":", "``", "''", "."))
_SAME_LABEL = {"PRT": "ADVP"}
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
# Enough gold trees to tell whether a treebank has part-of-speech nodes.
_SAMPLE = 200

# Its label, its first word, and the word past its last.
Constituent = tuple[str, int, int]


class Parse(NamedTuple):
    words: list[str]
    # Each after those within it. None for no parse.
    constituents: list[Constituent] | None


class ParseMetric(Metric[Measurement]):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.skips_pos = settings.pos_nodes == "skip"

    @property
    def recipe(self) -> str:
        return (
            f"refs:{self.settings.references}|pos:{'skip' if self.skips_pos else 'count'}"
            f"|collins:{'yes' if self.settings.collins else 'no'}|v:1"
        )

    @property
    def needs_corpus(self) -> bool:
        return self.settings.pos_nodes == "auto"

    def prepare(self, corpus: Sequence[Sequence[str]]) -> None:
        """One tree cannot tell: in [S [NP he] [VP runs]] too, each word has a node to itself."""
        self.skips_pos = mostly_tagged([references[0] for references in corpus])

    def pairs(
        self, texts: Iterable[str], references: Sequence[str]
    ) -> Iterator[list[tuple[Parse, Parse]]]:
        """For each text, its parse beside each gold one."""
        golds = trees.read_gold(references)
        for output in map(trees.read, texts):
            trees.check_fit(output, golds)
            yield [(self._parse(output, gold), self._parse(gold, gold)) for gold in golds]

    def _parse(self, tree: Tree, gold: Tree) -> Parse:
        found = [node[:3] for node in _unwrapped(tree) if not (self.skips_pos and node[3])]
        words = gold.words
        if self.settings.collins:
            # The gold's tags decide for both, so that a mistagged comma leaves them aligned.
            marks = {at for tag, at, _, is_tag in gold.nodes if is_tag and tag in _PUNCTUATION}
            place = [0, *accumulate(at not in marks for at in range(len(words)))]
            words = [word for at, word in enumerate(words) if at not in marks]
            found = [
                (_bare(label), place[start], place[end])
                for label, start, end in found
                if place[start] < place[end]
            ]
        return Parse(words, found if tree.words else None)


def mostly_tagged(texts: Sequence[str]) -> bool:
    """Whether most of these trees have a part-of-speech node over every word."""
    votes = []
    for text in texts[:: max(len(texts) // _SAMPLE, 1)]:
        # A malformed tree is refused when it is measured, where its item is known.
        with suppress(InputError):
            tree = trees.read(text)
            tags = [label for label, _, _, is_tag in tree.nodes if is_tag]
            votes.append(len(tags) == len(tree.words) and not _PHRASES.issuperset(tags))
    return 2 * sum(votes) > len(votes)


def has_function_tags(text: str) -> bool:
    nodes = trees.read(text).nodes
    return any(_FUNCTION_TAGS.search(label) for label, _, _, is_tag in nodes if not is_tag)


def _unwrapped(tree: Tree) -> list[trees.Node]:
    nodes = tree.nodes
    while nodes and nodes[-1][0] in _WRAPPERS and nodes[-1][1:3] == (0, len(tree.words)):
        nodes = nodes[:-1]
    return nodes


def _bare(label: str) -> str:
    label = _FUNCTION_TAGS.sub("", label)
    return _SAME_LABEL.get(label, label)
