"""The contest: attack dice against defense dice, paired by rank."""

from collections.abc import Sequence

from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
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
TIE = Rule(
    "tie",
    "Both pools are sorted and paired off, and a tie goes to the defender, as in the book's "
    "example. An attack die that beats its partner, or has none, is a success.",
    Source.RULING,
    CONTEST.settings,
)
UNGUARDED = Rule(
    "unguarded",
    "Someone with no defensive action still rolls their defense.",
    Source.RULING,
    CONTEST.settings,
)

_SHARED_DEFENSE = {"poison": "disease", "disease": "poison"}
_AT_STAKE = {"disease": ["max_hp"], "freezing": []}
_LONGEST_PAIRING = 20


def pair_off(attack: Sequence[int], defense: Sequence[int]) -> tuple[int, int]:
    """How many attack dice beat their partner or have none, and how many tie with it."""
    won, tied = len(attack), 0
    # A keyword for `zip` would double the cost of this, the hottest loop in play.
    for ours, theirs in zip(sorted(attack)[::-1], sorted(defense)[::-1]):  # noqa: B905
        if ours <= theirs:
            won -= 1
            tied += ours == theirs
    return won, tied


def successes(attack: Sequence[int], defense: Sequence[int], ties_hit: bool) -> int:
    won, tied = pair_off(attack, defense)
    return won + tied if ties_hit else won


class Contest(Rolled, tag="contest"):
    tells_unseen_dice = True
    effect: str
    lingering: bool
    """Whether a stack is being rolled, and not a fresh attack."""
    successes: int
    ties_hit: bool
    unguarded: bool
    """The defender had no defensive action, and rolled all the same."""

    def score_of(self, faces: tuple[tuple[int, ...], ...]) -> int:
        scored = successes(faces[0], faces[1], self.ties_hit)
        # An infection does the same for one success as for many.
        return min(scored, 1) if self.lingering and self.effect == "disease" else scored

    def sheet_keys(self) -> list[str]:
        # A roll with successes is reached through what it caused.
        if self.successes:
            return []
        at_stake = _AT_STAKE.get(self.effect, ["hp"]) if self.lingering else ["hp"]
        return [*at_stake, self.effect]

    def tell(self) -> str:
        attack, defense = (sorted(pool, reverse=True) for pool in self.dice.faces)
        what = f"{self.effect.capitalize()} on {self.who}"
        if self.lingering:
            what = f"{self.who}'s {self.effect} rolls"
        if called := self.dice.called:
            thrown = wording.dice(called.pools[0]) if called.pools[0] else "unseen dice"
            pairing = f"{thrown} vs {called.pools[1]}, called"
        elif not attack:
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

    def tell_briefly(self) -> str:
        missed = not self.successes and not self.lingering
        return f"{self.effect.capitalize()} on {self.who}: no successes." if missed else ""

    def tell_without_numbers(self) -> str:
        attack = sorted(self.dice.faces[0], reverse=True)
        if self.lingering or not attack:
            return ""
        faces = wording.listed(attack, ",")
        return f"{self.effect.capitalize()} on {self.who}: {faces} vs unseen dice."


def find_defense(defender: Fighter, effect: str) -> int | None:
    rows = defender.defense
    dice = rows.get(effect)
    if dice is None and effect in _SHARED_DEFENSE:
        dice = rows.get(_SHARED_DEFENSE[effect])
    return rows.get("default") if dice is None else dice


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
    defense: int | None = None,
    lingering: str = "",
) -> tuple[int, Ref]:
    """Roll an attack against someone's defense. Gives the successes, and the event.

    For a stack's own roll, `lingering` is what to call that stack.
    """
    settings, name = table.settings, defender.name
    label = f"{name}'s {lingering}" if lingering else f"{effect} on {name}"
    if defense is None:
        defense = defense_against(defender, effect)
    results = max(dice - defense, 0), dice
    rolled = table.roll(name, label, key, settings.die_sides, dice, defense, by=by, results=results)
    ties_hit = settings.ties == "attacker"
    won, tied = (rolled.called.result, 0) if rolled.called else pair_off(*rolled.faces)
    score = won + tied if ties_hit else won
    unguarded = not defender.actions_left(settings)["defensive"]
    event = Contest(name, rolled, by, effect, bool(lingering), score, ties_hit, unguarded)
    return score, table.emit(event, UNGUARDED if unguarded else TIE if tied else CONTEST, cause)
