"""Why a text cannot be scored by metrics that read a structure in it."""

from collections.abc import Sequence


def text_fault(names: Sequence[str], text: str) -> str | None:
    """Why these metrics cannot read this output or reference, with the remedy."""
    return None


def mismatch(names: Sequence[str], text: str, references: Sequence[str]) -> str | None:
    """Why the output does not fit its references. It never quotes them."""
    return None


def canonical(names: Sequence[str], text: str) -> str:
    """One spelling for outputs that these metrics cannot tell apart."""
    return text
