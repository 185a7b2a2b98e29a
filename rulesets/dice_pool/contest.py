"""The contest: attack dice against defense dice, paired by rank."""

import operator
from collections.abc import Sequence

from afflict.engine.refusals import Refused
from afflict.engine.rule import Rule
from afflict.events import wording
from afflict.events.event import Rolled
from afflict.events.state import Ref
from afflict.rulesets.dice_pool.state import Fighter, Table

CONTEST = Rule(
    "contest",
    "Both pools are sorted and paired off. An attack die that beats its partner, or has none, "
    "is a success.",
    settings=("ties", "die_sides"),
)

_SHARED_DEFENSE = {"poison": "disease", "disease": "poison"}
_LONGEST_PAIRING = 20


def successes(attack: Sequence[int], defense: Sequence[int], ties_hit: bool) -> int:
    beats = operator.ge if ties_hit else operator.gt
    won: int = sum(map(beats, sorted(attack, reverse=True), sorted(defense, reverse=True)))
    return won + max(len(attack) - len(defense), 0)


class Contest(Rolled, tag="contest"):
    effect: str
    lingering: bool
    """Whether a stack is being rolled, and not a fresh attack."""
    successes: int
    ties_hit: bool
    unguarded: bool
    """The defender had no defensive action, and rolled all the same."""

    def sheet_keys(self) -> list[str]:
        # A roll with successes is reached through what it caused.
        return [] if self.successes else ["hp", self.effect]

    def tell(self) -> str:
        attack, defense = (sorted(pool, reverse=True) for pool in self.dice.faces)
        what = f"{self.who}'s {self.effect}" if self.lingering else f"{self.effect} on {self.who}"
        if not attack:
            pairing = f"unseen dice vs {wording.listed(defense, ',')}"
        elif len(attack) > _LONGEST_PAIRING:
            pairing = f"{len(attack)} dice vs {len(defense)}"
        else:
            pairing = self._pairing(attack, defense)
        score = wording.counted(self.successes, "success", "successes")
        note = " (defended with no defensive action)" if self.unguarded else ""
        return f"{what}: {pairing} → {score}{note}."

    def _pairing(self, attack: list[int], defense: list[int]) -> str:
        pairs = [
            f"{ours} vs {theirs} {'hits' if successes([ours], [theirs], self.ties_hit) else 'held'}"
            for ours, theirs in zip(attack, defense, strict=False)
        ]
        if unopposed := attack[len(defense) :]:
            pairs.append(f"{wording.listed(unopposed, ',')} unopposed")
        return ", ".join(pairs)


def find_defense(defender: Fighter, effect: str) -> int | None:
    for row in (effect, _SHARED_DEFENSE.get(effect, effect), "default"):
        if (dice := defender.defense.get(row)) is not None:
            return dice
    return None


def defense_against(defender: Fighter, effect: str) -> int:
    if (dice := find_defense(defender, effect)) is not None:
        return dice
    raise Refused(
        f"{defender.name} has no defense against {effect}; set defense.{effect}=N or defense=N"
    )


def contest(
    table: Table,
    defender: Fighter,
    effect: str,
    dice: int,
    key: str,
    cause: Ref | None,
    *,
    by: str | None = None,
    lingering: bool = False,
) -> tuple[int, Ref]:
    """Roll an attack against someone's defense. Gives the successes, and the event."""
    settings, name = table.settings, defender.name
    label = f"{name}'s {effect}" if lingering else f"{effect} on {name}"
    defense = defense_against(defender, effect)
    rolled = table.roll(name, label, key, settings.die_sides, dice, defense, by=by)
    ties_hit = settings.ties == "attacker"
    score = successes(rolled.faces[0], rolled.faces[1], ties_hit)
    unguarded = not defender.actions_left(settings)["defensive"]
    event = Contest(name, rolled, by, effect, lingering, score, ties_hit, unguarded)
    return score, table.emit(event, CONTEST, cause)
