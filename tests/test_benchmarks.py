"""The benchmarks' campaigns are as lived-in as they claim to be. Nothing here is timed."""

from collections import Counter

import pytest

from afflict import Campaign
from afflict.audit.verify import verify
from benchmarks.campaigns import write_campaign
from benchmarks.cases import Case, audience_rows, growth_rows
from benchmarks.games import GAMES


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_generated_campaign_is_lived_in_and_sound(ruleset, tmp_path):
    write_campaign(path := tmp_path / "c.afflict", ruleset, 1, 2000)
    with Campaign.open(path, read_only=True) as campaign:
        commands = [entry.command for entry in campaign.entries()]
        assert len(campaign.branches) == 1 + 50
    verbs = Counter(command.split()[0] for command in commands)
    assert len(commands) == pytest.approx(2000, rel=0.03)
    assert 0.02 <= verbs["undo"] / len(commands) <= 0.03
    assert {"seat", "seal", "stir", "rename", "reveal", "whisper"} <= verbs.keys()
    added = [command for command in commands if command.startswith("add ")]
    hidden = sum("hidden=yes" in command for command in added)
    assert 0.25 < hidden / len(added) < 0.42
    assert sum(command.endswith("hidden=no") for command in commands) > hidden / 2
    assert len({command.split()[1] for command in added}) < len(added)
    assert verify(path).sound


def test_a_row_reports_the_worst_case():
    seconds = {
        Case("d20", 500, "GM"): 1.0,
        Case("d20", 500, "seat"): 2.0,
        Case("d20", 50_000, "GM"): 1.4,
        Case("d20", 50_000, "seat"): 2.1,
    }
    (growth,), (audience,) = growth_rows("show", seconds), audience_rows("show", seconds)
    assert (growth.ratio, growth.met) == (1.4, True)
    assert (audience.ratio, audience.met) == (2.0, False)
