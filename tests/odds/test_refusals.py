"""A question that is too large is refused before its heavy part is begun."""

import pytest

from afflict.engine.chances import TooLarge
from afflict.odds import odds


@pytest.mark.parametrize(
    "question",
    [
        "pale-tincture vs -3 hp=5000",
        "A1000000/B1000000/C1000000 vs 1-2000 cap=1000 breath=1m",
        "A1000000/B1000000/C1000000 vs 1 cap=1000 hits=1000 chance=61%",
    ],
)
def test_too_large_is_refused(question):
    with pytest.raises(TooLarge, match="afflict simulate"):
        odds(question)


@pytest.mark.parametrize(
    "question",
    ["pale-tincture vs 0 hp=300", "sewer-plague vs 0-9 days=365", "A7 vs 10 hits=100 chance=60%"],
)
def test_what_a_table_may_ask_is_answered(question):
    answer = odds(question)
    assert answer.figures or answer.rows
