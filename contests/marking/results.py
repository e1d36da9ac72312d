"""What is stored and sent about a contest's items and a run's scores."""

from typing import Literal

from pydantic import BaseModel, Field

Kind = Literal["team", "baseline", "human"]


class ItemsSummary(BaseModel):
    file: str
    counts: dict[str, int] = Field(description="Items by part: train, validation, public, private")
    gold_column: str
    shown: list[str] = Field(description="The columns that teams get, beside the id")
    hidden: list[str]
    without_gold: int = Field(description="Test items, which only a pool can give gold")
    folds: int
    seed: int
    notes: list[str]


class Score(BaseModel):
    metric: str
    value: float | None
    low: float | None = Field(None, description="Of the 95% interval")
    high: float | None = None
    reason: str | None = Field(None, description="Why there is no value, or no interval")
    signature: str = ""


class Slice(BaseModel):
    name: str
    items: int
    value: float | None


class Breakdown(BaseModel):
    """The first metric, for each value of a column."""

    column: str
    slices: list[Slice]
    mean: float | None = Field(None, description="Of the folds")
    spread: float | None = Field(None, description="Their sample standard deviation")


class PartScore(BaseModel):
    """A run on one part of the test items."""

    items: int = Field(description="Those scored: the ones that have gold")
    documents: int
    scores: list[Score]
    lower_is_better: bool = Field(False, description="Of the first metric")
    unjudged: float | None = Field(
        description="Share of its outputs that are not in the gold and that nobody has judged; "
        "null where the gold is complete without a pool"
    )
    breakdowns: list[Breakdown] = []


class Marks(BaseModel):
    """By part."""

    results: dict[str, PartScore]
    # The first metric with each document left out, for paired tests.
    deleted: dict[str, list[float]] = {}
    # They rest on the gold, so no team sees them.
    notes: list[str] = []
