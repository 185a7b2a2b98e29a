"""The kit passes the rulesets that are right, and each of its checks fails one that is wrong."""

import pytest

from afflict.testing import RulesetChecks


class TestDicePool(RulesetChecks):
    ruleset = "dice-pool"


class TestLurAsko(RulesetChecks):
    ruleset = "lur-asko"


class TestD20(RulesetChecks):
    ruleset = "d20"


@pytest.mark.usefixtures("fever_installed")
class TestFever(RulesetChecks):
    ruleset = "fever"
    scripts = 4


EMIT_SAVE = "cause = table.emit(Saved(who.name, dice, None, bout, count, passed), SAVE, cause)"
ROLL_KEY = 'f"{bout}/{count}"'
RESTART = "table.start(crisis, who, table.settings.interval, cause)"
CURING = "cured = table.emit("
IMPORTS = "from typing import Annotated"

MISTAKES = {
    "a rule that changes the state itself": (
        "replay_equals_live",
        "changed what its events do not record",
        [(RESTART, f"{RESTART}; who.vigor -= 1")],
    ),
    "dice from elsewhere": (
        "deciding_again_gives_the_same",
        "decided differently twice",
        [(IMPORTS, f"import random\n{IMPORTS}"), ("+ who.vigor", "+ random.randint(-20, 20)")],
    ),
    "a state that only memory holds": (
        "reopening_changes_nothing",
        "differs after reopening",
        [(RESTART, f"{RESTART}; who.vigor += 9")],
    ),
    "a field that a snapshot cannot hold": (
        "snapshots_round_trip",
        "another state",
        [("saves: int = 0", "saves: int = 0\n    past: list = []"),
         ("patient.bout, patient.saves =", "patient.past, patient.bout, patient.saves = [()],")],
    ),
    "a toll for each wait": (
        "split_waits_equal_one",
        "differs in parts",
        [("    def sheet(", (
            "    def waited(self, table, cause):\n"
            "        for who in table.state.characters.values():\n"
            "            table.emit(Staged(who.name, who.stage, (who.stage + 1) % 4), COURSE)\n"
            "    def sheet("
        ))],
    ),
    "a change before a refusal": (
        "refusals_change_nothing",
        "left a change behind",
        [("raise p.Refused(", "table[self.who].vigor -= 1; raise p.Refused(")],
    ),
    "a counter outside the state": (
        "undo_takes_everything_back",
        "differs after an undo",
        [(IMPORTS, f"import itertools\nSERIAL = itertools.count()\n{IMPORTS}"),
         ('table.identify(f"expose {self.who}")', "str(next(SERIAL))")],
    ),
    "a roll that no event holds": (
        "every_roll_is_recorded",
        "no Rolled event records",
        [(EMIT_SAVE, f'{EMIT_SAVE}; table.roll(who.name, "luck", bout, 6, 1)')],
    ),
    "the same key every day": ("rolls_are_keyed", "the same faces", [(ROLL_KEY, "bout")]),
    "a key that holds the time": (
        "rolls_are_keyed",
        "an hour later",
        [(ROLL_KEY, 'f"{bout}/{table.now_ms}"')],
    ),
    "a rule that no part defines": (
        "events_are_sound",
        'unknown rule "stray"',
        [("), CURE)", '), p.Rule("stray", "Made up on the spot."))')],
    ),
    "a rule that turns the clock back": (
        "events_are_sound",
        "the clock does not stand",
        [(RESTART, f"{RESTART}; table.state.time_ms -= 1")],
    ),
    "a rule that keeps a name": (
        "effects_follow_a_new_name",
        "under another name",
        [(ROLL_KEY, 'f"{bout}/{who.name}/{count}"')],
    ),
    "a decision that cannot be made again": (
        "the_log_verifies",
        "does not verify",
        [(IMPORTS, f"import random\n{IMPORTS}"), ("+ who.vigor", "+ random.randint(-20, 20)")],
    ),
    "a condition with no key": (
        "sheets_can_be_shown",
        'no sheet key "phase"',
        [('"stage", remedy', '"phase", remedy')],
    ),
    "a name hidden in a longer word": (
        "players_never_see_the_hidden",
        "the players are shown",
        [('"stage": character.stage}', '"stage": character.stage, "fears": "Wraiths"}')],
    ),
    "a command that is always refused": (
        "the_scripts_play_every_command",
        "never checked: cure",
        [(CURING, f'raise p.Refused("no")\n        {CURING}')],
    ),
    "a command without help": (
        "commands_have_help_with_examples_that_parse",
        "`cure` has no docstring",
        [('"""End someone\'s fever."""', "")],
    ),
}  # fmt: skip


class _Checks(RulesetChecks):
    ruleset, scripts, length = "fever", 3, 40


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_kit_catches(mistake, install_changed_fever):
    check, message, edits = MISTAKES[mistake]
    install_changed_fever(*edits)
    with pytest.raises(AssertionError, match=message):
        getattr(_Checks(), f"test_{check}")()


def test_a_failure_comes_with_a_short_script(install_changed_fever):
    install_changed_fever(("), CURE)", '), p.Rule("stray", "Made up on the spot."))'))
    with pytest.raises(AssertionError) as failure:
        _Checks().test_events_are_sound()
    _, *script = failure.value.__notes__[0].splitlines()
    assert [line.split()[0] for line in script] == ["ruleset", "seed", "add", "cure"]
