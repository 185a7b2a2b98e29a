"""A whole fight, played with the same commands that a GM would type."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from afflict.engine.language import limits
from afflict.engine.language.durations import Duration
from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.refusals import LimitExceeded, Refused, unknown
from afflict.engine.language.words import quoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import duration, folded
from afflict.simulate.runs import Run, Step

MOST_ROUNDS = 10_000
FIGHT_LINE = 0
"""The line number of a command that is in no script."""


class Fight(NamedTuple):
    """How to play a fight out, once the script has ended."""

    policy: str = "random"
    """Whom each fighter attacks: one of `POLICIES`."""
    rounds: int = 100
    """It is undecided after so many, counting the one in hand."""
    afterwards: str = "30d"
    """How long to wait, with no treatment, for what lingers."""


class Ending(NamedTuple):
    winner: str | None
    """The side left standing: "" if there is none, and None if there are several."""
    rounds: int
    """Those in which someone had a turn before it was decided."""
    fallen: list[str]
    fallen_afterwards: list[str]


Sides = dict[str, str]
"""Each fighter's side, in the order in which they were added."""


def _strength(run: Run, who: Character) -> int:
    """How far someone is from falling, by the gauges that the ruleset calls better or worse."""
    margins = (
        gauge.value if gauge.fuller == "better" else (gauge.most or 0) - gauge.value
        for gauge in run.ruleset.gauges(who, run.state.settings)
        if gauge.fuller
    )
    return min(margins, default=0)


POLICIES: dict[str, Callable[[Run, list[Character], Random], Character]] = {
    "random": lambda run, foes, luck: foes[int(luck.random() * len(foes))],
    "weakest": lambda run, foes, luck: min(foes, key=lambda who: _strength(run, who)),
    "first": lambda run, foes, luck: foes[0],
}


def sides_of(state: AnyState) -> Sides:
    """A side is a first group, or someone with none. Out of combat, bystanders have neither."""
    sides, spellings = {}, dict[str, str]()
    for name, who in state.characters.items():
        groups = who.group if isinstance(who.group, tuple) else ()
        if who.fighting if state.combat else not who.benched and (groups or attacks_of(who)):
            side = groups[0] if groups else name
            sides[name] = spellings.setdefault(folded(side), side)
    return sides


def check_fight(fight: Fight, state: AnyState) -> None:
    if fight.policy not in POLICIES:
        raise unknown("policy", fight.policy, POLICIES)
    if not 1 <= fight.rounds <= MOST_ROUNDS:
        raise LimitExceeded(f"the rounds must be from 1 to {MOST_ROUNDS:,}")
    if state.time_ms + Duration(0).parse(fight.afterwards, state) > limits.CLOCK_MS:
        raise LimitExceeded(f"{fight.afterwards} would take the clock past its limit")
    sides = sides_of(state)
    if len(set(sides.values())) < 2:
        raise Refused("a fight needs two sides; give each fighter a group, as in group=party")
    if not any(attacks_of(state.characters[name]) for name in sides):
        raise Refused("nobody in the fight has an attack of their own; give them attack.NAME=…")


def _standing(ruleset: AnyRuleset, state: AnyState, sides: Sides) -> list[Character]:
    cast = (state.characters[name] for name in sides)
    return [who for who in cast if not ruleset.is_beaten(who)]


@lru_cache(maxsize=4096)
def _attack(attacker: str, attack: str, target: str) -> Step:
    return Step.of(FIGHT_LINE, f"hit {quoted(target)} {quoted(attack)} by={quoted(attacker)}")


_NEXT, _END = Step.of(FIGHT_LINE, "next"), Step.of(FIGHT_LINE, "end")


def play_fight(run: Run, fight: Fight) -> Ending:
    """Someone with several attacks uses them by turns, one in each round."""
    ruleset, state, sides = run.ruleset, run.state, sides_of(run.state)
    pick, luck = POLICIES[fight.policy], Random(run.seed)
    if state.combat is None:
        run.play(Step.of(FIGHT_LINE, f"combat {' '.join(map(quoted, sides))}"))
    first_round, rounds, may_attack = 0, 0, True
    while combat := (state := run.state).combat:
        first_round = first_round or combat.round
        standing = _standing(ruleset, state, sides)
        left = {sides[who.name] for who in standing}
        if len(left) < 2:
            break
        rounds = combat.round - first_round + 1
        actor = state.characters[combat.turn]
        if may_attack and (attacks := list(attacks_of(actor))) and not ruleset.is_beaten(actor):
            foes = [who for who in standing if sides[who.name] != sides[actor.name]]
            attack = attacks[(rounds - 1) % len(attacks)]
            run.play(_attack(actor.name, attack, pick(run, foes, luck).name))
            may_attack = False
        elif rounds == fight.rounds and combat.turn == combat.order[-1]:
            break
        else:
            run.play(_NEXT)
            may_attack = True
    run.play(_END)
    state.reminders.clear()  # They change nothing, and would be told all through the wait.
    wait_ms = Duration(0).parse(fight.afterwards, state)
    run.play(Step.of(FIGHT_LINE, f"wait {duration(wait_ms)}"))
    stood = dict.fromkeys(who.name for who in standing)
    return Ending(
        None if len(left) > 1 else "".join(left),
        rounds,
        [name for name in sides if name not in stood],
        [name for name in stood if ruleset.is_beaten(run.state.characters[name])],
    )
