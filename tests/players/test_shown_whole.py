"""What the players may see is shown as it is, and a remedy tells them nothing more."""

import pytest

from afflict import play_script
from afflict.audit.players_check import check_view

CAST = "ruleset dice-pool\nadd John hp=30 defense=2\nadd Mira hp=30 defense=2\n"


def commands(script):
    return [entry.command for entry in play_script(script).view(player=True).entries()]


def story(script):
    return [line.text for line in play_script(script).view(player=True).story()]


def test_a_game_without_secrets_is_shown_and_checked_in_full():
    lines = [
        *("seal", "seat Ann John", "near John Mira", "damage John 9", "heal John 1d4+1"),
        *("wait 1d4 hours", 'add Wolf hp=5 defense=1 attack.bite="pierce 2"', "rename John Jon"),
        *("hit Jon bite by=Wolf", "rename Jon Jo", "hit Jo slash 2", "remove Wolf", "remove Jo"),
        *("cure Mira poison", "seal"),
    ]
    campaign = play_script(CAST + "\n".join(lines))
    view = campaign.view(player=True)
    assert [each.command for each in view.entries()] == [
        each.command for each in campaign.entries()
    ]
    verdict = check_view(view)
    assert verdict.sound and verdict.complete
    assert not [each for each in verdict.on_the_gms_word if "hidden" in each.matter]


def test_a_secret_newcomer_is_named_and_a_preset_is_not():
    script = 'rule preset.hit.viper="pierce 4"\nadd Ogre hp=59 secret=yes\nhit John viper by=Mira'
    assert commands(CAST + script)[-2:] == ["add Ogre …", "hit John …"]


def test_the_victim_of_a_secret_freeze_notices_the_lost_action():
    script = CAST + "hit John freezing 3 skill=2 secret=yes rolls 6,6,6 vs 1,1\n"
    campaign = play_script(script)
    sheet = campaign.view(player=True).sheets()["characters"]["John"]
    assert (sheet["actions"]["non_combat"], sheet["initiative_penalty"]) == (0, 1)
    assert sheet["freezing"] == []
    assert check_view(campaign.view(player=True)).complete
    campaign.submit("warm John")
    assert campaign.view(player=True).sheets()["characters"]["John"]["actions"]["non_combat"] == 1
    told = story(script + "warm John")
    assert {"John loses a non-combat action.", "John: the slowness eases."} <= set(told)
    assert "freez" not in " ".join(told)


@pytest.mark.parametrize(
    ("cast", "effect", "remedy"),
    [
        (CAST, "hit {} disease 1 secret=yes rolls 6 vs 1,1", "cure John disease"),
        (
            "ruleset lur-asko\nadd John injury_factor=10\nadd Mira injury_factor=10\n",
            "dose {} C3 secret=yes",
            "treat John C",
        ),
        (
            "ruleset d20\nadd John hp=9\nadd Mira hp=9\n",
            "expose {} sewer-plague secret=yes rolls 1",
            "cure John sewer-plague",
        ),
    ],
)
def test_a_remedy_does_not_tell_whether_its_patient_had_a_secret_effect(cast, effect, remedy):
    ill, well = (story(f"{cast}{effect.format(name)}\n{remedy}") for name in ("John", "Mira"))
    assert ill[-1] == well[-1] == "5. (unseen)"


def test_a_newcomer_does_not_tell_that_someone_hidden_had_the_name():
    script = (
        CAST + "add {0} hp=5 hidden=yes\nrename {0} Spy\nadd Wolf hp=5 defense=1\nset Wolf hp=4"
    )
    views = [play_script(script.format(name)).view(player=True) for name in ("Wolf", "Bat")]
    first, second = ([(e.command, e.events) for e in view.entries()] for view in views)
    assert first == second
    assert views[0].sheets() == views[1].sheets()
    verdict = check_view(views[0])
    assert verdict.sound and verdict.complete


def test_a_revealed_dose_is_shown_whole_and_an_undone_wait_is_not_accused():
    campaign = play_script(
        "ruleset lur-asko\nadd Ada injury_factor=10\ndose Ada B30 secret=yes\ndose Ada B15\n"
        "wait 2h\nundo\nreveal Ada"
    )
    view = campaign.view(player=True)
    assert next(view.entries(3)).command == "dose Ada B30 secret=yes"
    assert check_view(view).sound


def test_a_secret_attacker_strikes_once():
    cast = "ruleset d20\nadd Ann hp=90\nadd Wyvern hp=9 secret=yes\n"
    told = story(cast + "expose Ann wyvern-poison by=Wyvern")
    assert told.count("Wyvern strikes at Ann.") == 1


def test_death_stops_the_halving_that_the_players_know_of():
    cast = "ruleset lur-asko\nadd Cy injury_factor=10\ndose Cy C30\n"
    view = play_script(cast + "dose Cy C9 secret=yes\nkill Cy").view(player=True)
    assert not view.state().characters["Cy"].timers
    assert check_view(view).complete


def test_why_does_not_credit_the_gms_affliction_to_the_book(run):
    rot = "rule affliction.rot=\"{kind='disease', dc=30, damage='1d4 necrotic'}\""
    run("run", "-", "--log", "c", stdin=f"ruleset d20\n{rot}\nadd Jo hp=90\nexpose Jo rot")
    told = run("why", "c", "Jo", "hp").output
    assert "Jo is exposed to rot" in told
    assert "(the book) An affliction" not in told
