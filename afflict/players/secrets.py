"""Who is kept from the players, and which words give them away."""

import re
from collections.abc import Iterator
from functools import cache

from afflict.engine.history import History
from afflict.engine.ledger import hidden_by
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.log import Mark
from afflict.events.shared import Added
from afflict.events.wording import folded
from afflict.players.mentions import Mentions


class Secrets:
    """Whoever was ever hidden, on any branch, stays so unless they are in plain sight now."""

    def __init__(self, history: History) -> None:
        hidings = list(_hidings(history))
        present = history.state_at(history.head) if hidings else None
        self.hidden: set[str] = set()
        """By folded name."""
        self._hidden_before: dict[str, int] = {}
        spellings = self._sort_out(history, hidings, present) if present else set()
        names = present.names.values() if present else ()
        in_sight = [name for name in names if folded(name) not in self.hidden]
        ordinary = _vocabulary(history.ruleset) if spellings else frozenset()
        self.in_prose = Mentions(spellings, in_sight)
        self.in_data = Mentions(
            (name for name in spellings if folded(name) not in ordinary and not name.isdigit()),
            in_sight,
        )
        """Leaves out names that are words of the game too, such as `A` or `poison`."""

    def __bool__(self) -> bool:
        return bool(self.hidden or self._hidden_before)

    def hides(self, name: str, number: int) -> bool:
        """Whether the one who had this name at entry `number` is hidden."""
        key = folded(name)
        return key in self.hidden or number < self._hidden_before.get(key, 0)

    def _sort_out(
        self, history: History, hidings: list[tuple[Entry, list[str]]], present: AnyState
    ) -> set[str]:
        current = history.on(history.branches.current)
        live = present if current.branch == history.branch else current.state_at(current.head)
        spellings = set()
        for entry, names in hidings:
            revealed = [n for n in names if _hidden_in(present, n) is False]
            revealed = [n for n in revealed if not _hidden_in(live, n)]
            secret = set(names).difference(revealed)
            spellings |= secret
            self.hidden.update(map(folded, secret))
            if revealed:
                self._find_namesakes(history, entry, revealed, present)
            elif len(names) > 1 or " count=" in entry.command:
                stem = names[0].removesuffix("1")
                if _hidden_in(present, stem) is not False:
                    spellings.add(stem)
        return spellings

    def _find_namesakes(
        self, history: History, entry: Entry, names: list[str], present: AnyState
    ) -> None:
        """A newcomer who takes a hidden character's name does not reveal the first bearer."""
        if entry.number > history.head or history.hash_of(entry.number).hex() != entry.hash:
            return
        then = history.state_at(entry.number).characters
        undone = not any(a <= entry.number <= b for a, b in history.spans_in_effect(history.head))
        taken_back = {e.who for e in entry.events if undone and isinstance(e, Added)}
        awaited = {
            folded(name)
            for name in names
            if name in taken_back
            or then[name].serial != present.characters[present.names[folded(name)]].serial
        }
        for later in history.entries(entry.number + 1) if awaited else ():
            for event in later.events:
                if isinstance(event, Added) and (key := folded(event.who)) in awaited:
                    awaited.remove(key)
                    self._hidden_before[key] = max(later.number, self._hidden_before.get(key, 0))
            if not awaited:
                break


def _hidden_in(state: AnyState, name: str) -> bool | None:
    """None for someone who is not in play."""
    who = state.characters.get(state.names.get(folded(name), ""))
    return who and who.hidden


def _hidings(history: History) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry, on any branch, that hides anyone, with their names."""
    on_line = cache(lambda line: history.on(history.branches.on_line(line).name))
    for line, number in history.log.marked(Mark.HIDES):
        entry = on_line(line).entry(number)
        if names := [name for event in entry.events if (name := hidden_by(event))]:
            yield entry, names


@cache
def _vocabulary(ruleset: AnyRuleset) -> frozenset[str]:
    """The words that the game itself uses in events and on sheets."""
    blank = ruleset.new_state()
    sources = (
        flattened(ruleset.sheet(ruleset.character_type(), blank.settings)),
        ruleset.settings.values(blank.settings),
        list(ruleset.traits.choices(blank)),
        [(rule.id, rule.text) for rule in ruleset.rules.values()],
        [*ruleset.timers, *ruleset.language.commands],
    )
    return frozenset(re.findall(r"[^\W_]+", folded(str(sources))))
