import pytest

from afflict import Malformed, Refused, play_script
from afflict.amend import amend
from afflict.audit.verify import verify

TABLE = """
ruleset dice-pool
seed 3
rule preset.hit.viper="pierce 4 poison 13"
rule preset.add.wolf="hp=11 defense=2 count=2" preset.hit.frost="freezing 3 skill=2 force=yes"
add Mira hp=300 defense=0
add Viper hp=5 defense=1
"""


@pytest.fixture
def table():
    return play_script(TABLE)


def test_a_preset_plays_as_its_words_with_the_same_dice(table):
    spelled_out = play_script(TABLE).submit("hit Mira pierce 4 poison 13 by=Viper")
    entry = table.submit("HIT mira Viper by=viper")
    assert entry.events == spelled_out.events
    assert entry.command == "hit Mira viper by=Viper"
    table.check("expect Mira hp=283 poison=13")


def test_given_keys_override_a_creature(table):
    table.submit("add Wolf wolf count=3 hp=20")
    table.submit("add hidden=yes Pup wolf")
    table.check("expect Wolf3 hp=20 max_hp=20 defense=2")
    table.check("expect Pup2 hp=11 hidden=yes")
    assert "Pup3" not in table.sheets()["characters"]


def test_an_override_that_says_the_default_is_kept(table):
    assert table.submit("hit Mira frost force=no").command == "hit Mira frost force=no"
    table.submit("damage Viper 5")
    table.submit("hit Mira frost by=Viper")
    table.check('expect refused "is down" hit Mira frost by=Viper force=no')


def test_words_may_follow_a_preset(table):
    table.submit("rule preset.hit.bite=pierce 2")
    entry = table.submit("hit Mira bite poison 1 rolls 6,6 vs none; 1 vs none")
    assert entry.command == "hit Mira bite poison 1 rolls 6,6 vs none; 1 vs none"
    table.check("expect Mira hp=297 poison=1")


def test_quotes_inside_a_preset_and_in_its_name():
    campaign = play_script(
        'ruleset lur-asko "preset.add.Cave Spider"="injury_factor=4 species=""giant spider"""\n'
        'add Itsy "cave spider"\n'
        'expect Itsy injury_factor=4 species="giant spider"'
    )
    again = play_script(entry.command for entry in campaign.entries())
    assert again.sheets() == campaign.sheets()
    assert verify(campaign).sound


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('rule preset.hit.x="pirce 4"', "preset.hit.x: no type of attack .*did you mean pierce"),
        ('rule preset.hit.x="pierce"', "preset.hit.x: DICE is missing"),
        ('rule preset.hit.x="pierce 4 by=Nobody"', 'no character "Nobody"'),
        ('rule preset.hit.x="pierce 4 rolls 1,1,1,1"', "preset.hit.x"),
        ('rule preset.add.x="hpp=4"', "did you mean hp"),
        ('rule preset.hit.poison="poison 4"', "already reads the word poison"),
        ('rule preset.add.hidden="hp=4"', "already reads the word hidden"),
        ('rule preset.hti.x="pierce 4"', "did you mean hit"),
        ('rule preset.wait.x="3d"', "no command with presets"),
        ('rule preset.give.x="rope"', "no command with presets"),
        ('rule preset.x="pierce 4"', "name a command and then the preset"),
        ('rule preset.hit.x=""', "cannot be empty"),
        ("rule preset.hit.vipr=none", "did you mean viper"),
        ("hit Mira vipr", 'no preset "vipr"; did you mean viper'),
        ("hit Mira wolf", "no type of attack"),
    ],
)
def test_a_wrong_preset_is_refused(table, line, message):
    head = table.head
    with pytest.raises(Refused, match=message):
        table.submit(line)
    assert table.head == head


def test_presets_on_the_first_line_are_checked_too():
    with pytest.raises(Malformed, match=r"preset\.hit\.x"):
        play_script('ruleset dice-pool preset.hit.x="pirce 4"')


def test_none_takes_a_preset_away_and_undo_brings_it_back(table):
    table.submit("rule preset.hit.viper=none")
    with pytest.raises(Malformed):
        table.submit("hit Mira viper")
    table.submit("undo")
    table.submit("hit Mira viper")


def test_amending_a_preset_changes_the_later_hits(table):
    table.submit("hit Mira viper by=Viper")
    table.submit("hit Mira viper")
    amend(table, 3, 'rule preset.hit.viper="pierce 1 poison 2"', name="milder")
    state = table.history.on("milder").state_at(table.head)
    assert table.ruleset.sheet(state.characters["Mira"], state.settings)["poison"] == [2, 2]
    assert state.characters["Mira"].hp == 300 - 2 * (1 + 2)
