"""Two games that differ only in what is concealed give the players the same account of the past."""

import re

import msgspec
import pytest

from afflict import Refused, play_script
from afflict.amend import Unsettled, amend
from afflict.branching import branch, switch, tree
from afflict.diff import diff
from afflict.listing import Listing
from afflict.why import why

GAME = """ruleset dice-pool
seed 4
add John hp=40 defense=1 at=0,0
add Ogre hp={ogre} defense=1 secret=yes at=9,0
add {spy} hp={ogre} defense=1 hidden=yes at=0,{far}
seat Ann John
note {word} wait at the ford
give {spy} {word} flammable
hit John blunt 2 by={spy} rolls {die},6 vs 1
hit {spy} burning 1 rolls 6 vs 1
hit John {effect} 1 secret=yes rolls {die} vs 1
hit Ogre blunt 1 by=John rolls 6 vs {low}
wait 1s
mark Ogre prone
damage John 3
"""
ONE = {"ogre": 59, "spy": "Assassin", "word": "witches", "effect": "poison", "die": 5, "low": 1}
OTHER = {"ogre": 61, "spy": "Shade", "word": "ghouls", "effect": "disease", "die": 4, "low": 2}


def shown(secrets, far, audience):
    campaign = play_script(GAME.format(**secrets, far=far))
    word, spy = secrets["word"], secrets["spy"]
    told = [
        amend(campaign, 15, "damage John 4", name=word, reason=word, **audience),
        amend(campaign, 13, f"heal {spy} {far}", insert=True, dry_run=True, **audience),
        branch(campaign, spy, 12, reason=word, **audience),
        switch(campaign, word, **audience),
        diff(campaign, "main", word, **audience),
        tree(campaign, **audience),
    ]
    with pytest.raises(Unsettled) as caught:
        amend(campaign, 8, f"set {spy} defense={far}", **audience)
    view = campaign.view(**audience)
    told += [why(view, "John", key) for key in ("hp", "poison", "disease", "burning")]
    told += [why(view, "Ogre", "marks"), caught.value.conflicts]
    for filters in ({"characters": ["John"]}, {"effects": ["poison"]}, {"kinds": ["contest"]}):
        told += [(each.entry.number, each.matching) for each in Listing(view, **filters).entries()]
    text = msgspec.json.encode(told).decode()
    return re.sub(r'"receipt":"\w*"|"wall_ms":\d+', "", text).split("},")


@pytest.mark.parametrize("audience", [{"player": True}, {"seat": "Ann"}], ids=str)
def test_nothing_concealed_changes_what_the_players_are_told(audience):
    assert shown(ONE, 2, audience) == shown(OTHER, 3, audience)


def test_the_gm_is_told_it_all():
    text = "".join(shown(ONE, 2, {}))
    assert all(secret in text for secret in ("Assassin", "witches", "59", "poison lingers"))


def test_why_gives_no_secret_number_and_accounts_for_what_was_noticed():
    campaign = play_script(GAME.format(**ONE, far=2) + "wait 6s rolls 6 vs 1")
    with pytest.raises(Refused, match="secret"):
        why(campaign.view(player=True), "Ogre", "hp")
    steps = why(campaign.view(player=True), "John", "hp").steps
    assert [step.value for step in steps if step.role == "change"] == [40, 38, 37, 34, 33]
    campaign.submit("reveal John")
    assert why(campaign.view(player=True), "John", "poison").value == [1]
