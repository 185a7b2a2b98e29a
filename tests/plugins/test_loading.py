import ast
from pathlib import Path

import pytest

from afflict import Campaign, play_script, plugin, rulesets
from afflict.audit.verify import verify
from afflict.rulesets import BrokenRuleset, find_ruleset

IMPORTS = "from typing import Annotated"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (IMPORTS, "import leeches", "failed with ModuleNotFoundError: No module named 'leeches'"),
        (IMPORTS, "def (", "failed with SyntaxError"),
        ("class Fever(p.Ruleset[Patient, Settings])", "class Fever", "not a subclass"),
        ('name = "fever"', 'name = "ague"', 'name = "ague", which must be "fever"'),
        ('name = "fever"', "", "it has no name"),
        ("character_type, settings_type = Patient,", "settings_type =", "its character_type must"),
        ("stage: int = 0", "stage: int", "Patient.stage needs a default"),
        ('tag="staged"', 'tag="saved"', r'two events have the tag "saved" \(.*Saved and .*Staged'),
        ('tag="staged"', 'tag="added"', 'two events have the tag "added"'),
        (', tag="staged"', "", "the event Staged needs a tag"),
        ("class Cure(p.Command)", "class EXPOSE(p.Command)", 'two commands have the verb "expose"'),
        ("class Cure(p.Command)", "class Expect(p.Command)", '"expect" belongs to the engine'),
        ('p.Rule("cure"', 'p.Rule("save"', 'two rules have the id "save"'),
        ("who: p.Name", "who: str", "Expose.who is not annotated with a kind"),
        ("difficulty: p.Positive", "difficulty: int", "Settings.difficulty is not annotated"),
        (
            "stage: int = 0",
            "stage: int = 0; bite: Annotated[p.DiceExpression | None, p.DICE] = None",
            r"Patient.bite must hold .*DICE_TEXT",
        ),
        ('settings=("interval",)', 'settings=("pace",)', '"pace", which is not a setting'),
        ('name = "fever"', 'name = "fever"; required_traits = ("stage",)', 'trait "stage"'),
        ('attack = "expose"', 'attack = "exposed"', 'the attack "exposed" is not'),
        ("passed: bool", "passed: list[int] | set[int]", "array-like"),
    ],
)
def test_a_broken_plugin_is_refused_with_the_cause(install_changed_fever, old, new, message):
    install_changed_fever((old, new))
    with pytest.raises(BrokenRuleset, match=f'"fever" from changed-fever cannot be .*{message}'):
        find_ruleset("fever")


def test_dice_in_a_trait_outlast_an_undo(install_changed_fever):
    trait = 'stage: int = 0; bite: Annotated[str, p.DICE_TEXT] = "1d4"'
    install_changed_fever(("stage: int = 0", trait))
    with play_script("ruleset fever\nadd Ann bite=2D6+1\nset Ann bite=3\nundo") as campaign:
        state = campaign.view().state()
    assert plugin.DICE.parse(state.characters["Ann"].bite, state) == plugin.DiceExpression(2, 6, 1)


def test_a_daily_time_cannot_name_its_day():
    state = find_ruleset("d20").new_state()
    assert plugin.TIME_OF_DAY.parse("9pm", state) == "21:00"
    with pytest.raises(plugin.Malformed, match="no day"):
        plugin.TIME_OF_DAY.parse("day 3 dusk", state)


def test_two_packages_may_not_share_a_name(install_changed_fever):
    install_changed_fever(package="one")
    install_changed_fever(package="two")
    with pytest.raises(BrokenRuleset, match=r"from one and two .*registered twice"):
        find_ruleset("fever")


def test_a_plugin_cannot_stand_in_for_a_built_in_ruleset(install_changed_fever):
    install_changed_fever(name="dice-pool")
    assert "hit" in find_ruleset("dice-pool").language.commands


def test_a_broken_plugin_spoils_nothing_else(install_changed_fever, run):
    install_changed_fever((IMPORTS, "import leeches"))
    assert "leeches" in run("do", "a.afflict", "ruleset fever", status=2)
    assert not Path("a.afflict").exists()
    run("do", "b.afflict", "ruleset dice-pool")
    assert "wait DURATION" in run("help", "wait")


def test_a_log_still_lists_once_its_plugin_breaks(install_changed_fever, run, cli, tmp_path):
    install_changed_fever()
    run("do", "a.afflict", "ruleset fever")
    (tmp_path / "site" / "changed_fever.py").write_text("import leeches")
    listed = cli("log", "a.afflict")
    assert "ruleset fever" in listed.stdout and "No module named 'leeches'" in listed.stderr


def test_the_built_in_rulesets_use_only_what_plugins_have():
    modules = (plugin.wording, plugin.chances, plugin.prospects, plugin.limits)
    whole = {module.__name__ for module in modules}
    folder = Path(rulesets.__file__).parent
    lacking = [
        f"{file.name}: {name.name}"
        for file in (*folder.glob("*/*.py"), folder / "items.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("afflict.e")
        for name in node.names
        if node.module not in whole and name.name not in plugin.__all__
    ]
    assert lacking == [], "add these to afflict.plugin"


def test_a_command_that_causes_no_event_is_read_back(install_changed_fever, tmp_path):
    rest = 'class Rest(p.Command):\n    """Rest."""\n    def decide(self, table): pass\n'
    install_changed_fever(("class Cure(p.Command)", f"{rest}class Cure(p.Command)"))
    play_script("ruleset fever\nrest", tmp_path / "c.afflict").close()
    with Campaign.open(tmp_path / "c.afflict") as campaign:
        assert [(each.command, each.events) for each in campaign.entries(2)] == [("rest", ())]
        assert verify(campaign).sound


def test_a_hidden_characters_roll_is_withheld_from_a_plugin_that_knows_nothing_of_it(
    install_changed_fever,
):
    install_changed_fever(("Saved(who.name, dice, None,", 'Saved(who.name, dice, "Rat",'))
    campaign = play_script("ruleset fever\nadd Ann\nadd Rat hidden=yes\nexpose Ann rolls 3")
    told = campaign.tell(campaign.history.entry(4), player=True)
    assert "Something unseen strikes Ann." in told and "rolls 3" not in told
