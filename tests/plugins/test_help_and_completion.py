import pytest

from afflict import Malformed, play_script
from afflict.completion import complete
from afflict.help import examples, help_for, verbs
from afflict.rulesets import find_ruleset

DICE_POOL = """
ruleset dice-pool preset.hit.viper="pierce 4 poison 13" preset.add.wolf="hp=11 defense=2"
add John hp=30 defense=3
add Joan hp=30 defense=3
add "Old Troll" hp=60 defense=4
add Jackal hp=9 defense=1 hidden=yes
give John cloak flammable
give John "chain mail"
give Joan cap
give Jackal claw
"""
LUR_ASKO = """
ruleset lur-asko
add D'Arcy injury_factor=9
give D'Arcy dagger kind=melee
dose D'Arcy A20
"""


def offered(script, line, player=False):
    view = play_script(script).view(player=player)
    return [line[: each.start] + each.text for each in complete(view, line)]


@pytest.mark.parametrize(
    ("line", "endings"),
    [
        ("ex", ["pect", "tinguish"]),
        ("hit Jo", ["hn", "an"]),
        ("hit John,Jo", ["an"]),
        ("hit John, Jo", ["an"]),
        ('hit "Old T', ['roll"']),
        ('hit "Old Troll" poi', ["son"]),
        ("hit John v", ["iper"]),
        ("hit John poison 5 b", ["lunt", "urning", "y="]),
        ("hit John viper b", ["y="]),
        ("hit John poison 5 by=Joan b", ["lunt", "urning"]),
        ("hit John poison 5 by = Joa", ["n"]),
        ("hit John poison 5 force=", ["yes", "no"]),
        ("hit John poison 5 rolls 6,5 vs a", ["uto", "uto rest"]),
        ("hit John acid 4 on=cloak,", ['"chain mail"']),
        ("drop Joan c", ["ap"]),
        ("give John rope fl", ["ammable"]),
        ("combat John Jackal J", ["oan"]),
        ("add Grey w", ["olf"]),
        ("add Grey wolf co", ["unt="]),
        ("add Grey hp=3 h", ["idden="]),
        ("set John defense.a", ["cid="]),
        ("rule tie", ["s="]),
        ("rule ties=", ["defender", "attacker"]),
        ("rule round_length=", ["6s"]),
        ("rule lost_actions=combat,p", ["assive"]),
        ("rule preset.hit.", ["viper=", ""]),
        ("wait 3 days s", ["top="]),
        ("expect ti", ["me="]),
        ("expect round=1 turn=Joh", ["n"]),
        ("expect John actions.c", ["ombat="]),
        ("expect John down=", ["yes", "no"]),
        ("expect refused heal Joh", ["n"]),
        ('expect refused "is down" heal Joh', ["n"]),
        ("note Jo", []),
        ("hit John # Jo", []),
        ("nonsense Jo", []),
        ("expect Nobody h", []),
    ],
)
def test_what_is_offered(line, endings):
    assert offered(DICE_POOL, line) == [line + ending for ending in endings]


def test_case_quotes_and_later_words_are_forgiven():
    for line in ("heal old", "heal “old t", "heal tro"):
        assert offered(DICE_POOL, line) == ['heal "Old Troll"']
    assert offered(LUR_ASKO, "clean d’a") == ["clean D'Arcy"]


def test_the_other_ruleset():
    assert offered(LUR_ASKO, "hit D'Arcy by=D'Arcy with=") == ["hit D'Arcy by=D'Arcy with=dagger"]
    assert offered(LUR_ASKO, "rule half_life.c") == ["rule half_life.C="]
    assert offered(LUR_ASKO, "expect D'Arcy statuses=s") == ["expect D'Arcy statuses=stunned"]


def test_players_are_offered_nothing_hidden():
    assert offered(DICE_POOL, "hit Ja") == ["hit Jackal"]
    assert offered(DICE_POOL, "drop Jackal ") == ["drop Jackal claw"]
    for line in ("hit Ja", "drop Jackal ", "expect Jackal ", "add Grey wo", "rule preset.add.w"):
        assert offered(DICE_POOL, line, player=True) == []


@pytest.mark.parametrize("script", [DICE_POOL, LUR_ASKO], ids=["dice-pool", "lur-asko"])
def test_no_half_typed_line_raises(script):
    view = play_script(script).view()
    lines = [line for verb in verbs(view.ruleset) for line in examples(view.ruleset, verb)]
    for line in (*lines, '= , "" =="', "add \0", "set John .=", "expect John =,", "rule preset.="):
        for end in range(len(line) + 1):
            assert all(0 <= each.start <= end for each in complete(view, line[:end]))


def text_of(name, verb=None):
    return "\n".join(line.text for line in help_for(find_ruleset(name), verb))


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_every_command_has_help_with_real_examples(name):
    ruleset = find_ruleset(name)
    for verb in verbs(ruleset):
        assert f"\n{verb} " in text_of(name)
        about, _, shown = text_of(name, verb).partition("Examples:\n")
        assert about.startswith(verb) and shown.startswith(verb)
        assert "KEY" not in shown and "NAME" not in shown


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_the_examples_of_shared_commands_play(name):
    ruleset = find_ruleset(name)
    lines = [line for verb in ("add", "set", "rule") for line in examples(ruleset, verb)]
    assert play_script([f"ruleset {name}", *lines]).head == len(lines) + 1


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_every_setting_and_trait_is_explained(name):
    ruleset = find_ruleset(name)
    for keys in (ruleset.settings, ruleset.traits):
        assert [field for field, _ in keys.usages() if not keys.note(field)] == []


def test_help_lists_keys():
    assert "defense[.TYPE]=N" in text_of("dice-pool", "ADD")
    assert "half_life.TYPE=DURATION" in text_of("lur-asko", "rule")
    assert "points.A" in text_of("lur-asko", "expect")
    with pytest.raises(Malformed, match="did you mean coat"):
        text_of("lur-asko", "caot")


def test_the_help_command(run):
    assert "dice-pool, lur-asko" in run("help")
    assert "extinguish" in run("help", "Dice-Pool")
    assert run("help", "lur-asko", "coat").startswith("coat NAME ITEM")
    assert run("help", "wait").startswith("In dice-pool, lur-asko and d20:\nwait DURATION")
    assert "--log" in run("help", "run")
    run("do", "c.afflict", "ruleset lur-asko")
    assert run("help", "c.afflict", "buy").startswith("buy NAME")
    assert "did you mean dice-pool" in run("help", "dicepool", status=2)
