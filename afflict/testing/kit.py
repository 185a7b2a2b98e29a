"""The class that a ruleset's tests inherit."""

from collections.abc import Callable
from typing import ClassVar

from afflict.engine.flaws import flaws_of
from afflict.help import description, examples
from afflict.rulesets import find_ruleset
from afflict.testing import properties
from afflict.testing.properties import Script
from afflict.testing.scripts import Scripts, random_scripts, read_example, showing

Property = Callable[[Script], None]

_OPENING_LINES = 2


def _fails(check: Property, script: Script) -> bool:
    try:
        check(script)
    except Exception:
        return True
    return False


def _shrunk(check: Property, script: Script) -> Script:
    """A failing script, without each line that the failure does not need."""
    for place in reversed(range(_OPENING_LINES, len(script))):
        if _fails(check, shorter := script[:place] + script[place + 1 :]):
            script = shorter
    return script


def _for_every_script(check: Property) -> Callable[["RulesetChecks"], None]:
    def test(self: "RulesetChecks") -> None:
        for script in self._generated().scripts:
            try:
                check(script)
            except Exception as failure:
                with showing(script := _shrunk(check, script)):
                    _raise_again(check, script, failure)

    return test


def _raise_again(check: Property, script: Script, failure: Exception) -> None:
    """Fail as the short script does. A ruleset that is not repeatable may pass it this time."""
    try:
        check(script)
    except Exception as error:
        raise error from None
    raise failure


class RulesetChecks:
    """Inherit this in a class that pytest collects, and name an installed ruleset.

    The scripts are random and seeded. A failure shows a short script that causes it.
    """

    ruleset: ClassVar[str]
    scripts: ClassVar[int] = 8
    length: ClassVar[int] = 100

    def _generated(self) -> Scripts:
        return random_scripts(find_ruleset(self.ruleset), self.scripts, self.length)

    def test_it_is_well_put_together(self) -> None:
        flaws = flaws_of(find_ruleset(self.ruleset))
        assert not flaws, "; ".join(flaws)

    def test_commands_have_help_with_examples_that_parse(self) -> None:
        ruleset = find_ruleset(self.ruleset)
        for verb in ruleset.language.commands:
            assert description(ruleset, verb), f"`{verb}` has no docstring"
            for line in examples(ruleset, verb):
                with showing([line]):
                    read_example(ruleset, line)

    def test_the_scripts_play_every_command(self) -> None:
        unplayed = self._generated().unplayed
        assert not unplayed, (
            f"never accepted, so never checked: {', '.join(sorted(unplayed))}; "
            "give examples that lead up to each, or raise `scripts`"
        )

    test_events_are_sound = _for_every_script(properties.events_are_sound)
    test_replay_equals_live = _for_every_script(properties.replay_equals_live)
    test_deciding_again_gives_the_same = _for_every_script(properties.deciding_again_gives_the_same)
    test_reopening_changes_nothing = _for_every_script(properties.reopening_changes_nothing)
    test_snapshots_round_trip = _for_every_script(properties.snapshots_round_trip)
    test_split_waits_equal_one = _for_every_script(properties.split_waits_equal_one)
    test_refusals_change_nothing = _for_every_script(properties.refusals_change_nothing)
    test_undo_takes_everything_back = _for_every_script(properties.undo_takes_everything_back)
    test_every_roll_is_recorded = _for_every_script(properties.every_roll_is_recorded)
    test_rolls_are_keyed = _for_every_script(properties.rolls_are_keyed_on_their_purpose)
    test_effects_follow_a_new_name = _for_every_script(properties.effects_follow_a_new_name)
    test_the_log_verifies = _for_every_script(properties.the_log_verifies)
    test_sheets_can_be_shown = _for_every_script(properties.sheets_can_be_shown)
    test_players_never_see_the_hidden = _for_every_script(properties.players_never_see_the_hidden)
    test_secret_dice_stay_secret = _for_every_script(properties.players_never_see_secret_dice)
