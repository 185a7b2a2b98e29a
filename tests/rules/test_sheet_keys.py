"""A row that a sheet lacks is `none` only in a table whose rows come and go."""

import pytest
from scenario import dice_pool, lur_asko

from afflict import Refused
from afflict.why import why


def test_an_open_table_may_lack_a_row():
    dice_pool("add Tor hp=5 defense=1").then("Tor defense.acid=none")
    game = lur_asko("add Pip injury_factor=5", "give Pip dagger kind=melee", "drop Pip dagger")
    game.then("Pip coating.dagger=none")


@pytest.mark.parametrize(
    ("start", "traits", "key"),
    [(lur_asko, "injury_factor=5", "degree.venom"), (dice_pool, "hp=5", "actions.zzz")],
)
def test_a_missing_row_of_any_other_table_is_a_typo(start, traits, key):
    game = start(f"add Tor {traits}")
    with pytest.raises(Refused, match="no sheet key"):
        game.then(f"Tor {key}=none")
    with pytest.raises(Refused, match="no sheet key"):
        why(game.campaign.view(), "Tor", key)
