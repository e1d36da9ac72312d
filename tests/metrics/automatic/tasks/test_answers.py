import pytest
from pytest import approx

from tests.metrics.automatic.tasks.helpers import scores


@pytest.mark.parametrize(
    ("text", "accepted", "language", "expected"),
    [
        # These five are what the SQuAD metric of TorchMetrics gives.
        ("The Eiffel  Tower.", ["Paris", "eiffel tower"], "en", [1, 1]),
        ("in the U.S. in 1,000 days", ["US", "1000 days in all"], "en", [0, 2 / 3]),
        ("rock-and-roll", ["rock and roll"], "en", [0, 0]),
        ("“Beyoncé”", ["Beyoncé"], "en", [0, 0]),
        ("a theatre", ["Theatre"], "en", [1, 1]),
        ("", ["A"], "en", [0, 0]),
        ("the", ["A"], "en", [0, 0]),
        ("a.", ["A"], "en", [1, 1]),
        ("a casa", ["casa"], "pt", [0, 2 / 3]),
        ("¡«Madrid»!", ["madrid"], "es", [1, 1]),
        ("北京市。", ["北京"], "zh", [0, 0.8]),
        ("北京。", ["北京"], "en", [1, 1]),
    ],
)
def test_answers(text, accepted, language, expected):
    assert scores(text, accepted, "exact_match", "token_f1", language=language) == approx(expected)
