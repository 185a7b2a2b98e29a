import json
from importlib.resources import files

import msgspec
import pytest

from afflict import Refused
from afflict.engine.sheets import flattened
from afflict.why import why

ENCOUNTERS = sorted(
    each for each in files("afflict.replays").iterdir() if each.name.endswith(".encounter")
)

JOHN = """
    ruleset dice-pool
    seed 1
    add John hp=30 defense=3
    add Archer hp=10 defense=2
    combat John Archer
    next
    hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,2
    next rolls 6,4,2 vs 5,5,1
"""


def told(campaign, name, key, **options):
    return "\n".join(line.text for line in why(campaign.view(), name, key, **options).lines())


def changes(explanation):
    return [(step.entry, step.value) for step in explanation.steps if step.role == "change"]


def sources(explanation):
    return {rule.id: rule.source for rule in explanation.rules}


@pytest.mark.parametrize("script", ENCOUNTERS, ids=lambda script: script.name)
def test_the_changes_told_give_every_value_that_a_sheet_ever_had(play, script):
    view = play(script.read_text(encoding="utf-8")).view()
    history = [view.sheets(number)["characters"] for number in range(1, view.head + 1)]
    for name, sheet in history[-1].items():
        if view.state().characters[name].dice_as:
            continue  # They were renamed, so the sheets know them by several names.
        for key, value in flattened(sheet).items():
            explanation = why(view, name, key, everything=True)
            assert (explanation.value, explanation.complete) == (value, True)
            after, value = dict(changes(explanation)), None
            for number, cast in enumerate(history, 1):
                value = after.get(number, value)
                assert value == flattened(cast.get(name, {})).get(key), (name, key, number)
            assert all(line.text for line in explanation.lines())
            msgspec.json.encode(explanation)


def test_damage_is_traced_to_its_commands_and_dice(play):
    explanation = why(play(JOHN).view(), "john", "HP")
    assert changes(explanation) == [(3, 30), (7, 27), (8, 25)]
    assert [step.dice for step in explanation.steps if step.dice] == [
        "5,3,6,1,1 (typed) vs 6,6,2 (typed)",
        "6,4,2 (typed) vs 5,5,1 (typed)",
    ]
    assert sources(explanation)["poison"] == "the book"
    assert len(set(explanation.rules)) == len(explanation.rules)


def test_seeded_dice_are_marked(play):
    campaign = play(JOHN + "hit John slash 5 rolls 6,6,6,6,6 vs auto")
    assert why(campaign.view(), "John", "hp").steps[-2].dice.endswith("(seeded)")


def test_each_step_of_arithmetic_is_told(play):
    campaign = play("""
        ruleset lur-asko
        add Willow injury_factor=4 species=dryad
        resist Willow 200% name=curse
        hit Willow A15 halved
    """)
    text = told(campaign, "Willow", "live_degree.A")
    assert "A15 → armor (50%) 7 → dryad (50%) 3 → curse (200%) 6" in text
    assert "6 points ÷ injury factor 4 = 1" in text
    assert "(a ruling of ours) After armor" in text


def test_a_house_rule_is_marked_only_while_and_where_it_held(play):
    campaign = play("""
        ruleset lur-asko half_life.C=12h
        add Kesh injury_factor=10
        dose Kesh A8/C8
        wait 12h
        rule half_life.C=1d
        wait 2d
    """)

    def half_lives(key):
        return [rule for rule in why(campaign.view(), "Kesh", key).rules if rule.id == "half_life"]

    assert [rule.source for rule in half_lives("points.A")] == ["the book"]
    assert [rule.source for rule in half_lives("points.C")] == ["a house rule", "the book"]
    assert half_lives("points.C")[0].house_settings == ("half_life.C=12h (by default 1d)",)


def test_overrides_are_marked(play):
    campaign = play(JOHN + "damage Archer 10\nhit John slash 5 by=Archer force=yes\nset John hp=9")
    found = sources(why(campaign.view(), "John", "hp"))
    assert found["override"] == found["force"] == "the GM's override"


@pytest.mark.parametrize(
    ("script", "key", "reason"),
    [
        ("hit X pierce 1 poison 9 rolls 1 vs 6", "poison", "no wound, so no poison"),
        ("hit X burning 1 rolls 6 vs 1", "burning", "nothing flammable"),
        (
            "hit Y burning 1 rolls 6 vs 1\nwait 6s\nmove X 0,0",
            "hp",
            "out of reach of the fire on Y",
        ),
        ("hit Y electricity 1 rolls 6 vs 1", "hp", "out of reach of the arc from Y, 1.5 m"),
    ],
)
def test_what_did_not_happen_is_explained(play, script, key, reason):
    campaign = play(f"""
        ruleset dice-pool
        add X hp=9 defense=1 at=1.5,0
        add Y hp=9 defense=1 at=0,0
        give Y cloak flammable
        {script}
    """)
    steps = why(campaign.view(), "X", key).steps
    assert [step.role for step in steps if reason in step.text] == ["spared"]


def test_immunity_is_explained(play):
    campaign = play("ruleset lur-asko\nadd Golem injury_factor=9 organic=no\ndose Golem A40")
    for key in ("points.A", "degree.A", "live_degree.A", "statuses"):
        assert "immune" in told(campaign, "Golem", key)
    assert "immune" not in told(campaign, "Golem", "points.B")


def test_undone_entries_and_earlier_lives_do_not_count(play):
    campaign = play(JOHN + "damage John 7\nundo\ndamage John 1\nundo\nredo")
    assert changes(why(campaign.view(), "John", "hp"))[-2:] == [(8, 25), (11, 24)]
    campaign.submit("remove John")
    with pytest.raises(Refused, match="not in play"):
        why(campaign.view(), "John", "hp")
    campaign.submit("add John hp=4")
    assert changes(why(campaign.view(), "John", "hp")) == [(15, 4)]


def test_a_moment_inside_a_wait_tells_nothing_later(play):
    campaign = play("ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C40\nwait 1w")
    explanation = why(campaign.view(), "Kesh", "points.C", at="2d")
    assert [value for _, value in changes(explanation)] == [0, 40, 20, 10]


def test_a_long_chain_is_shortened_and_keeps_its_command(play):
    campaign = play("""
        ruleset dice-pool
        add Tor hp=9000 defense=0
        hit Tor disease 2
        wait 3000d
    """)
    short = why(campaign.view(), "Tor", "max_hp")
    assert not short.complete
    assert len(short.steps) < 60
    assert "--all" in list(short.lines())[-1].text
    assert "hit Tor disease 2" in {step.command for step in short.steps}
    assert len(changes(why(campaign.view(), "Tor", "max_hp", everything=True))) == 3001


def test_the_look_back_is_bounded(play, entries_read):
    campaign = play(JOHN + "cure John poison\n" + "damage John 1\nheal John 1\n" * 3000)
    entries_read.clear()
    recent = why(campaign.view(), "John", "hp")
    assert sum(entries_read) < 1500
    assert (recent.looked_back_to, recent.value_then) == (6009 - 11, 25)


def test_the_command_line(play, run):
    play(JOHN, "c.afflict")
    assert (
        json.loads(run("why", "c.afflict", "John", "hp", "--json", "--at", 7).stdout)["value"] == 27
    )
    assert "hp 27 → 25" in run("why", "c.afflict", "John", "hp").stdout
    assert "did you mean John?" in run("why", "c.afflict", "Jhon", "hp", status=2).stderr
    assert "did you mean poison?" in run("why", "c.afflict", "John", "poisn", status=2).stderr
