"""Who is kept from the players, and which words give them away."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from afflict.engine.history.reader import History
from afflict.engine.history.writer import hidden_by
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened
from afflict.events.event import AnyState
from afflict.events.store.log import Mark
from afflict.events.wording import folded
from afflict.reading.players.mentions import Mentions
from afflict.reading.players.namesakes import Hiding, namesakes

_WORD = re.compile(r"[^\W_]+")


class Secrets:
    """Whoever was ever hidden, on any branch, stays so unless they are or left in plain sight."""

    def __init__(self, histories: Sequence[History]) -> None:
        self._hidden: set[str] = set()
        self._hidden_during: dict[str, list[range]] = {}
        """Both by folded name."""
        spellings, in_sight = set[str](), list[str]()
        if hidings := list(_hidings(histories[0])):
            ends = [(each, each.state_at(each.head)) for each in histories]
            spellings = self._sort_out(hidings, ends)
            names = (name for _, state in ends for name in state.names.values())
            in_sight = [name for name in names if folded(name) not in self._hidden]
        ordinary = _vocabulary(histories[0].ruleset) if spellings else frozenset()
        self._spellings = spellings
        self.in_prose = Mentions(spellings, in_sight)
        self.in_data = Mentions(
            (name for name in spellings if folded(name) not in ordinary and not name.isdigit()),
            in_sight,
        )
        """Leaves out names that are words of the game too, such as `A` or `poison`."""

    def __bool__(self) -> bool:
        return bool(self._hidden or self._hidden_during)

    def hides(self, name: str, number: int) -> bool:
        """Whether the one who had this name at entry `number` is hidden."""
        key = folded(name)
        if key in self._hidden_during and any(number in each for each in self._hidden_during[key]):
            return True
        return key in self._hidden

    def named_in(self, message: str, command: str) -> bool:
        """A message spells a name as it was added, so its `a` is not someone called `A`."""
        return (
            self.in_data.found_in(f"{message} {command}")
            or not self._spellings.isdisjoint(_WORD.findall(message))
            or not self._hidden.isdisjoint(_WORD.findall(folded(command)))
        )

    def _sort_out(self, hidings: list[Hiding], ends: list[tuple[History, AnyState]]) -> set[str]:
        """Note who is hidden, and give every name that must not be said."""
        history, live = ends[0]
        if history.branch.name != history.branches.current:
            current = history.on(history.branches.current)
            live = current.state_at(current.head)

        def in_plain_sight(name: str) -> bool:
            here = all(_hidden_in(state, name) is False for _, state in ends)
            return here and not _hidden_in(live, name)

        spellings, reveals = set[str](), list[Hiding]()
        for entry, names in hidings:
            revealed = list(filter(in_plain_sight, names))
            secret = set(names).difference(revealed)
            spellings |= secret
            self._hidden.update(map(folded, secret))
            reveals += [(entry, revealed)] * bool(revealed)
            stem = names[0].removesuffix("1")
            if " count=" in entry.command and not revealed and not in_plain_sight(stem):
                spellings.add(stem)
        for history, present in ends if reveals else ():
            for key, entries in namesakes(history, present, reveals):
                self._hidden_during.setdefault(key, []).append(entries)
        return spellings


def _hidden_in(state: AnyState, name: str) -> bool | None:
    """None for someone who is not in play, unless they left it in sight."""
    if folded(name) in state.left_in_sight:
        return False
    who = state.characters.get(state.names.get(folded(name), ""))
    return who and who.hidden


def _hidings(history: History) -> Iterator[Hiding]:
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
    return frozenset(_WORD.findall(folded(str(sources))))
