"""Automatic metrics. A new one is a class in its family's module and a line in _LISTINGS."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import Literal, NamedTuple

from annotation.errors import InputError

ENTRY_POINT_GROUP = "evalsite.metrics"

Kind = Literal[
    "overlap", "similarity", "learned", "plugin", "answers", "ranking", "entities", "parses"
]
Part = Literal["precision", "recall", "f1"]


class Listing(NamedTuple):
    name: str
    kind: Kind
    about: str
    # The class, as "module:Name". It is imported on first use, since some need torch.
    path: str
    # The name that it shares one measurement with: rouge1 for rouge1_recall, or else its own.
    family: str
    part: Part | None = None
    # For a plug-in, the name and version of the package that it comes in.
    package: str = ""


def _single(name: str, kind: Kind, path: str, about: str) -> list[Listing]:
    return [Listing(name, kind, about, f"{__name__}.{path}", name)]


def _with_parts(name: str, kind: Kind, path: str, about: str) -> list[Listing]:
    (whole,) = _single(name, kind, path, about)
    return [
        whole._replace(about=f"{about} (F1)", part="f1"),
        whole._replace(name=f"{name}_precision", about=f"{about} (precision)", part="precision"),
        whole._replace(name=f"{name}_recall", about=f"{about} (recall)", part="recall"),
    ]


_LISTINGS = [
    *_single("bleu", "overlap", "bleu:Bleu", "Shared runs of one to four words"),
    *_single("chrf", "overlap", "chrf:Chrf", "Shared runs of one to six characters"),
    *_with_parts("rouge1", "overlap", "rouge:Rouge1", "Shared words"),
    *_with_parts("rouge2", "overlap", "rouge:Rouge2", "Shared pairs of words"),
    *_with_parts("rougeL", "overlap", "rouge:RougeL", "Longest common subsequence"),
    *_with_parts("rougeLsum", "overlap", "rouge:RougeLsum", "Common subsequences by sentence"),
    *_single("meteor", "overlap", "meteor:Meteor", "Shared words, stems and synonyms, in order"),
    *_single("cider", "overlap", "cider:Cider", "Shared runs of rare words, from 0 to 10"),
    *_single("cosine", "similarity", "similarity:Cosine", "Cosine of the word counts"),
    *_single("jaccard", "similarity", "similarity:Jaccard", "Share of the distinct words in both"),
    *_single("euclidean", "similarity", "similarity:Euclidean", "Distance between the word counts"),
    *_with_parts(
        "bertscore", "learned", "learned.bertscore:BertScore", "Words matched by a language model"
    ),
    *_single(
        "embedding_cosine",
        "learned",
        "learned.embedding_cosine:EmbeddingCosine",
        "Cosine of the texts' embeddings",
    ),
    *_single("rouge_we", "learned", "learned.rouge_we:RougeWe", "ROUGE with word embeddings"),
    *_single("bleurt", "learned", "learned.bleurt:Bleurt", "A model trained on human ratings"),
]
METRICS = {listing.name: listing for listing in _LISTINGS}

DEFAULT_METRICS = ("bleu", "rouge1", "rouge2", "rougeL")

# These score a set of predicted labels, where the others score a text.
LABEL_METRICS = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "fbeta")
# The columns that stand beside scores in a file.
_RESERVED = ("item", "id", "document", "system", "none")


@cache
def describe() -> dict[str, Listing]:
    """Every metric for texts, by name: ours, then those of installed packages. Imports none."""
    found = dict(METRICS)
    taken = {name.casefold() for name in (*METRICS, *LABEL_METRICS, *_RESERVED)}
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        # Installing a package must not change what one of our names means.
        if point.name.casefold() not in taken:
            taken.add(point.name.casefold())
            package = f"{point.dist.name}-{point.dist.version}" if point.dist else point.module
            path = f"{point.module}:{point.attr}"
            found[point.name] = Listing(
                point.name, "plugin", f"From {package}", path, point.name, package=package
            )
    return found


def metric_names() -> list[str]:
    return list(describe())


def check_names(names: Iterable[str], *, labels: bool = False) -> list[str]:
    """The names, given in any letter case, as we spell them and each once."""
    known = {name.casefold(): name for name in (*describe(), *(LABEL_METRICS if labels else ()))}
    checked = []
    for name in names:
        if name.casefold() in LABEL_METRICS and not labels:
            raise InputError(
                f"{name} scores predicted labels, not texts. Leave it out: a report gives it for "
                "all the predictions that it has. Or use `evalsite score`."
            )
        if name.casefold() not in known:
            raise InputError(f"There is no metric {name!r}. Choose from: {_choices(labels)}.")
        checked.append(known[name.casefold()])
    return list(dict.fromkeys(checked))


def _choices(labels: bool) -> str:
    families = dict.fromkeys(listing.family for listing in describe().values())
    names = ", ".join([*families, *(LABEL_METRICS if labels else ())])
    return f"{names}. ROUGE and BERTScore also take _precision or _recall, as in rouge1_recall"
