"""Exact figures for a chain of chances, loops and all, by taking its places out one at a time."""

from collections import defaultdict
from collections.abc import Hashable
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from afflict.engine.chances import Budget
from afflict.rulesets.d20.odds.series import NEVER, Arithmetic, Series


class End(StrEnum):
    OVER = "over"
    DEAD = "dead"
    DOWN = "down"
    """Only where hit points are part of each place. Elsewhere a fall is told by the damage."""
    ENDLESS = "endless"


class Move(NamedTuple):
    to: Hashable
    chances: Series
    """Of taking this move, with each amount of damage."""


class Place(NamedTuple):
    wait_ms: int
    """Before one of its moves is taken."""
    moves: list[Move]
    heals: bool = False
    """Whether a rest gives the hit points back before the move."""


Chain = dict[Hashable, Place]
"""It begins at its first place, to which nothing leads back."""


class Totals(NamedTuple):
    """Until it ends, or the victim is down or dead. A mean that is infinite is None."""

    damage: Series | None
    """Short of the hit points. None if it has no bound."""
    mean_damage: Fraction | None
    mean_ms: Fraction | None
    down: Fraction
    dead: Fraction
    endless: Fraction


_TIME, _DAMAGE, _DEATH = "time", "damage", "death"
"""Sums that a place adds to. They are kept as if they were further places that it leads to."""


def _rows(
    chain: Chain, sums: Arithmetic, *, by_damage: bool
) -> dict[Hashable, dict[Hashable, Series]]:
    rows = {}
    for key, (wait_ms, moves, _) in chain.items():
        row: dict[Hashable, Series] = {_TIME: Series([wait_ms], 1)} if wait_ms else {}
        for to, chances in moves:
            parts = [(to, chances if by_damage else chances.whatever_the_damage())]
            if to is End.DEAD:
                parts.append((_DEATH, chances.whatever_the_damage()))
            if not by_damage and any(chances.ways[1:]):
                parts.append((_DAMAGE, chances.mean()))
            for target, part in parts:
                row[target] = sums.either(row.get(target, NEVER), part)
        rows[key] = row
    return rows


def _solved(chain: Chain, sums: Arithmetic, *, by_damage: bool) -> dict[Hashable, Series]:
    """Where the first place leads in the end. `End.ENDLESS, _DAMAGE` marks harm without end."""
    rows, sources = _rows(chain, sums, by_damage=by_damage), defaultdict(set)
    for key, row in rows.items():
        for to in row:
            sources[to].add(key)
    first, *others = rows
    for key in others:
        row = rows.pop(key)
        loop = row.pop(key, None)
        if loop and loop.ways and loop.ways[0] == loop.total:
            trap = [End.ENDLESS, (End.ENDLESS, _DAMAGE)] if _DAMAGE in row else [End.ENDLESS]
            row, loop = dict.fromkeys(trap, Series([1], 1)), None
        for source in sources.pop(key):
            if (before := rows.get(source)) is None:
                continue
            arriving = before.pop(key)
            if loop and loop.ways:
                arriving = sums.repeated(arriving, loop)
            for to, chances in row.items():
                before[to] = sums.either(before.get(to, NEVER), sums.both(arriving, chances))
                sources[to].add(source)
    return rows[first]


def harms_again(chain: Chain) -> bool:
    """Whether damage may have no bound: some move does harm, at or after a loop."""
    arrivals = dict.fromkeys(chain, 0)
    for place in chain.values():
        for to, _ in place.moves:
            if to in arrivals:
                arrivals[to] += 1
    clear = [next(iter(chain))]
    for key in clear:
        del arrivals[key]
        for to, _ in chain[key].moves:
            if to in arrivals:
                arrivals[to] -= 1
                if not arrivals[to]:
                    clear.append(to)
    return any(any(chances.ways[1:]) for key in arrivals for _, chances in chain[key].moves)


def totals(chain: Chain, hp: int | None, budget: Budget) -> Totals:
    by_damage = hp is not None or not harms_again(chain)
    sums = Arithmetic(budget, hp)
    found = defaultdict(lambda: NEVER, _solved(chain, sums, by_damage=by_damage))
    endless, damage = found[End.ENDLESS].chance, None
    down, mean_ms = found[End.DOWN].chance, None if endless else found[_TIME].chance
    if by_damage:
        damage = NEVER
        for end in (End.OVER, End.DEAD, End.ENDLESS):
            if found[end].ways:
                damage = sums.either(damage, Series(found[end].ways[:hp], found[end].total))
        mean: Fraction | None = damage.mean().chance
        if hp is not None:
            down = 1 - damage.chance
            mean = damage.mean().chance + down * hp
    else:
        mean = None if found[End.ENDLESS, _DAMAGE].chance else found[_DAMAGE].chance
    return Totals(damage, mean, mean_ms, down, found[_DEATH].chance, endless)


def with_hit_points(chain: Chain, hp: int, budget: Budget) -> Chain:
    """The same chain with the hit points left as part of each place, so that a rest can heal."""
    wider: Chain = {}
    waiting = [(next(iter(chain)), hp)]
    for key, left in waiting:
        if (key, left) in wider:
            continue
        wait_ms, moves, heals = chain[key]
        wider[key, left], before = Place(wait_ms, []), hp if heals else left
        for to, chances in moves:
            ways, total = chances.ways, chances.total
            budget.spend(len(ways) * 20_000)
            for amount, count in enumerate([*ways[:before], sum(ways[before:])]):
                if not count:
                    continue
                after: Hashable = to
                if amount == before and to is not End.DEAD:
                    after = End.DOWN
                elif to in chain:
                    waiting.append(after := (to, before - amount))
                wider[key, left].moves.append(Move(after, Series([0] * amount + [count], total)))
    return wider
