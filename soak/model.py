"""What a branch should hold, worked out from its stored events and nothing else."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from afflict import Entry
from afflict.engine.ruleset import AnyRuleset
from afflict.events.combat import CombatEnded, RoundStarted
from afflict.events.entry import reduce_entry
from afflict.events.event import AnyState
from afflict.events.shared import Redone, Undone
from afflict.rulesets.dice_pool.contest import Contest
from afflict.testing.invariants import check_entry


class _Frame(NamedTuple):
    packed: bytes
    rolled: frozenset[str]
    """The stacks that have been rolled in this round."""


class Model:
    """Undo and redo are two plain stacks here, with none of the log's marks or snapshots."""

    def __init__(self, ruleset: AnyRuleset) -> None:
        self.head = 0
        self.state = ruleset.new_state()
        self._ruleset = ruleset
        self._past: list[_Frame] = []
        self._undone: list[_Frame] = []

    def take(self, entry: Entry) -> None:
        assert entry.number == self.head + 1, "an entry is missing or doubled"
        self.head = entry.number
        match entry.events:
            case [Undone()]:
                self._undone.append(self._past.pop())
            case [Redone()]:
                self._past.append(self._undone.pop())
            case _:
                self._undone.clear()
                self._past.append(self._play(entry))
                return
        self.state = self._ruleset.unpack_state(self._past[-1].packed)

    def _play(self, entry: Entry) -> _Frame:
        state, before_ms = self.state, self.state.time_ms
        rolled = set(self._past[-1].rolled if self._past else ())
        for event in entry.events:
            event.reduce(state)
            if isinstance(event, RoundStarted | CombatEnded):
                rolled.clear()
            elif state.combat and isinstance(event, Contest) and _rolls_by_round(event):
                stack = event.dice.key.rpartition("/")[0]
                assert stack not in rolled, f"{stack} is rolled twice in a round"
                rolled.add(stack)
        reduce_entry(entry, state)
        check_entry(self._ruleset, entry, before_ms, state)
        _check_order(state)
        for who in state.characters.values():
            _CHECK_CHARACTER[self._ruleset.name](who, state)
        return _Frame(self._ruleset.pack_state(state), frozenset(rolled))

    def check_equals(self, live: AnyState) -> None:
        own = replace(self.state, redo=live.redo, spare_identities=live.spare_identities)
        assert own == live, f"replay and live play differ:\n{own}\n{live}"


def _rolls_by_round(contest: Contest) -> bool:
    return contest.lingering and contest.effect != "disease"


def _check_order(state: AnyState) -> None:
    combat = state.combat
    fighting = [who.name for who in state.characters.values() if who.fighting]
    assert sorted(fighting) == sorted(combat.order if combat else ()), "the order is out of step"
    assert not combat or combat.order[combat.place] == combat.turn, "it is nobody's turn"


def _check_hit_points(who: Any, state: AnyState) -> None:
    assert 0 <= who.hp <= who.max_hp, f"{who.name} has {who.hp} of {who.max_hp} hit points"


def _check_fighter(who: Any, state: AnyState) -> None:
    _check_hit_points(who, state)
    assert who.down == (who.hp == 0), f"{who.name} is down or up at the wrong time"
    for number, stack in who.stacks.items():
        assert stack.dice > 0, f"{who.name} has an empty stack"
        timed = not who.down and (stack.effect == "disease" or not who.fighting)
        assert (f"stack_rolls {number}" in who.timers) == timed, f"{who.name}'s clock is wrong"


def _check_creature(who: Any, state: AnyState) -> None:
    assert min(who.coins, *who.containers.values(), *who.points.values()) >= 0
    if who.dead:
        return  # Death fixes the pools as they were.
    for type_, points in who.points.items():
        assert points <= state.settings.cap * who.injury_factor, f"{who.name} is over the cap"
        assert who.fighting or who.degree[type_] == points // who.injury_factor, "a degree lags"
        halves = any(key.endswith(f" {type_}") for key in who.timers)
        assert halves or not points, f"{who.name}'s Type {type_} will never wear off"


_CHECK_CHARACTER = {
    "dice-pool": _check_fighter,
    "lur-asko": _check_creature,
    "d20": _check_hit_points,
}
