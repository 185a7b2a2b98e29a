"""Commands about the campaign itself: its rules, its dice, its notes and its mistakes."""

from typing import Annotated, Any

from afflict.engine.dice import ALGORITHM
from afflict.engine.language import limits
from afflict.engine.language.command import Command, Pairs, RestOfLine
from afflict.engine.language.free_text import FreeText
from afflict.engine.language.kinds import Choice, Label, Number
from afflict.engine.language.late import Thrown
from afflict.engine.language.presets import check_presets
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import Table
from afflict.engine.timekeeping import aim_again
from afflict.events import daytime
from afflict.events.shared import Began, DiceModeSet, Noted, RuleChanged, Seeded
from afflict.events.state import Value, look_up

SETUP = Rule("setup", "The table chooses its rules and its dice.", Source.TABLE)
HOUSE_RULE = Rule("house_rule", "A changed setting holds from here on.", Source.HOUSE)
NOTE = Rule("note", "A note is kept, and changes nothing.", Source.TABLE)
UNDO = Rule("undo", "An undone command stays on record, and has no effect.", Source.GM)

SettingPairs = Annotated[dict[str, Value], Pairs("settings")]


def _check(table: Table[Any, Any], settings: dict[str, Value]) -> None:
    for key, value in settings.items():
        if isinstance(value, Thrown):
            raise Malformed(f"{key}: a setting takes a fixed value, and {value.text} is dice")
    # An old preset keeps its name, though commands have since gained words such as `secret`.
    check_presets(table.ruleset.language, settings, table.state, any_name=table.format == 1)


class Begin(Command):
    """Begin a campaign under a ruleset, with any house rules. It is always the first line."""

    verb = "ruleset"
    name: Annotated[str, Label("RULESET", caseless=True)]
    settings: SettingPairs = {}

    def decide(self, table: Table[Any, Any]) -> None:
        ruleset = table.ruleset
        if table.state.entry or self.name != ruleset.name:
            raise Refused(f"this campaign uses {ruleset.name}; `rule` changes its settings")
        _check(table, self.settings)
        settings = ruleset.settings.values(table.settings)
        if table.format == 1:  # It had no time of day.
            settings = {
                key: value for key, value in settings.items() if key not in daytime.SETTINGS
            }
        settings |= self.settings
        began = Began(ruleset.name, ruleset.version, ALGORITHM, settings, ruleset.package)
        table.emit(began, SETUP)


class Seed(Command):
    """Choose the seed that dice are drawn from. Without this, it is random and recorded."""

    examples = ("seed 7",)
    seed: Annotated[int, Number(0, limits.SEED)]

    def decide(self, table: Table[Any, Any]) -> None:
        if table.state.names or table.state.seal:
            raise Refused("the seed cannot change once play has begun; give it on the second line")
        table.emit(Seeded(self.seed), SETUP)


class SetDice(Command):
    """With manual dice, every roll must be typed. With auto, rolls not typed come from the seed."""

    verb = "dice"
    examples = ("dice manual", "dice auto")
    mode: Annotated[str, Choice("dice mode", "manual", "auto")]

    def decide(self, table: Table[Any, Any]) -> None:
        table.emit(DiceModeSet(self.mode == "manual"), SETUP)


class SetRule(Command):
    """Change settings from here on. Timers that are already running keep their times.

    In a script, `file=house.toml` stands for the settings in that file.
    """

    verb = "rule"
    examples = ("rule round_length=10s",)
    settings: SettingPairs

    def decide(self, table: Table[Any, Any]) -> None:
        if not self.settings:
            raise Malformed("say what to change: rule SETTING=VALUE")
        _check(table, self.settings)
        show, causes = table.ruleset.settings.show_value, {}
        changes = {k: v for k, v in self.settings.items() if v != look_up(table.settings, k)}
        for key, value in (changes or self.settings).items():
            was = show(key, look_up(table.settings, key))
            causes[key] = table.emit(RuleChanged(key, value, was, show(key, value)), HOUSE_RULE)
        if moved := [causes[key] for key in daytime.SETTINGS if key in causes]:
            aim_again(table, moved[0])
        table.ruleset.settings_changed(table, causes)


class Note(Command):
    """Keep a remark or a ruling in the log, for the GM alone."""

    examples = ("note the bridge is out", "note see ruling #3")
    text: Annotated[str, FreeText(private=True), RestOfLine()]

    def decide(self, table: Table[Any, Any]) -> None:
        table.emit(Noted(self.text), NOTE)


class Undo(Command):
    """Take back the last command, with its timers and dice. The log keeps both."""

    examples = ("undo",)


class Redo(Command):
    """Put back the command that was last undone."""

    examples = ("redo",)
