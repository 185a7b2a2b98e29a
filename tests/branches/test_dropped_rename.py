"""Without its `rename`, a character plays on under the old name."""

import pytest

from afflict import play_script
from afflict.amend import amend
from afflict.branching import switch

SCRIPT = """ruleset dice-pool
add Wolf hp=30 defense=0
rename Wolf Fang
hit Fang slash 5
"""


@pytest.mark.parametrize("change", [{"drop": True}, {"command": "note it has no name"}])
def test_later_commands_take_the_old_name(change):
    campaign = play_script(SCRIPT)
    amend(campaign, 3, name="nameless", **change)
    switch(campaign, "nameless")

    assert list(campaign.entries())[-1].command == "hit Wolf slash 5"
    campaign.check("expect Wolf hp=25")
