"""Carrying a name that is corrected in an `add` or a `rename` through the commands that follow."""

from contextlib import suppress

from msgspec.structs import replace

from afflict.engine.cast import Add, Rename
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Language, Parsed
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import quoted, split_words, unquoted
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.shared import Added
from afflict.events.wording import folded


class CorrectedNames:
    """An old name stands for the new one whenever nobody has the old one and somebody the new."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._new: dict[str, str] = {}
        """By folded old name. The stem of a batch, which is a group's name, is among them."""

    def take_out(self, old_line: str, state: AnyState) -> Command | None:
        """Note a line that is dropped or replaced. Without a `rename`, the old name goes on."""
        if old_line.partition(" ")[0] not in (Add.verb, Rename.verb):
            return None
        old = self._language.parse(old_line, state).command
        if isinstance(old, Rename):
            self._new[folded(old.name)] = old.who
        return old

    def correct(self, old_line: str, line: str, state: AnyState, *, keep_dice: bool) -> str:
        """Note the amended line, and any that it replaces. An `add` keeps its seeded dice."""
        old = self.take_out(old_line, state)
        new = self._language.parse(line, state)
        if isinstance(new.command, Rename):
            was = old.name if isinstance(old, Rename) and old.who == new.command.who else None
            self._new[folded(was or new.command.who)] = new.command.name
        if not isinstance(old, Add) or not isinstance(new.command, Add):
            return line
        if folded(old.name) == folded(new.command.name):
            return line
        self._new[folded(old.name)] = name = new.command.name
        dice_name = old.traits.get("dice_as") or folded(old.name)
        return _added_as(new, name, dice_name) if keep_dice else line

    def follow(self, old: Entry, new: Entry) -> None:
        """Note the numbered names of a batch."""
        if self._new and folded(unquoted(split_words(old.command)[:2][-1])) in self._new:
            names = ([each.who for each in e.events if isinstance(each, Added)] for e in (old, new))
            self._new |= {folded(was): now for was, now in zip(*names, strict=False) if was != now}

    def respell(self, line: str, state: AnyState) -> str:
        """A later command with the corrected names. Text that only holds a name stays as it is."""
        said = folded(line).replace('""', '"') if self._new else ""
        names = {
            old: new
            for old, new in self._new.items()
            if old in said and state.names.get(old) not in state.characters
        }
        if not names:
            return line
        # While the line is read, a group passes for one character, so that it too is spelled anew.
        groups = {new: group[0] for new in names.values() if (group := state.group(new))}
        names = {old: new for old, new in names.items() if not state.group(old)}
        aliased = replace(state, names=state.names | names, characters=groups | state.characters)
        with suppress(Refused):
            parsed = self._language.parse(line, aliased)
            command = parsed.command
            if isinstance(command, Add) and command.count:
                stem = names.get(folded(command.name), "")
                return _added_as(parsed, stem, folded(command.name)) if stem in groups else line
            return _with_rolls(parsed.text, parsed)
        return line


def _added_as(parsed: Parsed, name: str, dice_name: str) -> str:
    verb, _, *words = split_words(parsed.text)
    if not any(word.startswith("dice_as=") for word in words):
        words.append(f"dice_as={quoted(dice_name)}")
    return _with_rolls(" ".join([verb, quoted(name), *words]), parsed)


def _with_rolls(words: str, parsed: Parsed) -> str:
    return f"{words} rolls {parsed.rolls}" if parsed.rolls else words
