"""The `script` export: a branch's commands, with every die typed in."""

from collections.abc import Iterable, Iterator

from afflict.engine.dice import show_roll
from afflict.engine.language.parser import split_rolls
from afflict.events.entry import Entry
from afflict.events.event import Dice, Rolled
from afflict.reading.view import View


def script_lines(view: View, entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if view.player and _is_veiled(entry):
            yield f"# {entry.command}"
        else:
            yield _with_dice(entry)
        if view.ruleset.missing and entry.seed is not None:
            # Without the plug-in, its dice cannot be told from its other facts.
            yield f"seed {entry.seed}"


def as_typed(dice: Dice) -> str:
    return f"={dice.called.result}" if dice.called else show_roll(dice.faces)


def _is_veiled(entry: Entry) -> bool:
    """Whether some of a command, or of its dice, is kept from the players."""
    rolls = (event.dice for event in entry.events if isinstance(event, Rolled))
    whole = all(dice.called or dice.faces[0] for dice in rolls)
    return entry.command.endswith("…") or not (entry.events and whole)


def _with_dice(entry: Entry) -> str:
    rolls = [as_typed(event.dice) for event in entry.events if isinstance(event, Rolled)]
    if not rolls:
        return entry.command
    return " ".join([*split_rolls(entry.command)[0], "rolls", "; ".join(rolls)])
