"""The `script` export: a branch's commands, with every die typed in."""

from collections.abc import Iterable, Iterator

from afflict.engine.dice import show_dice
from afflict.engine.language.parser import Language
from afflict.events.entry import Entry
from afflict.events.event import Rolled
from afflict.house_rules import opening_line
from afflict.reading.projection import UNSEEN
from afflict.reading.view import View


def script_lines(view: View, entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if view.player and _is_veiled(entry):
            yield f"# {entry.command}"
        elif entry.number == 1 and not view.player:
            yield opening_line(view.ruleset, entry)
        else:
            yield _with_dice(entry, view.ruleset.language)
        if view.ruleset.missing and entry.seed is not None:
            # Without the plug-in, its dice cannot be told from its other facts.
            yield f"seed {entry.seed}"


def _is_veiled(entry: Entry) -> bool:
    """Whether some of a command, or of its dice, is kept from the players."""
    rolls = (event.dice for event in entry.events if isinstance(event, Rolled))
    whole = all(dice.called or dice.faces[0] for dice in rolls)
    return entry.command == UNSEEN or entry.command.endswith("…") or not whole


def _with_dice(entry: Entry, language: Language) -> str:
    rolls = [show_dice(event.dice) for event in entry.events if isinstance(event, Rolled)]
    if not rolls:
        return entry.command
    return f"{language.words_and_rolls(entry.command)[0]} rolls {'; '.join(rolls)}"
