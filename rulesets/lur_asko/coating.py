"""Putting poison on a weapon: the roll, the container, and the mishap."""

from typing import Annotated, NamedTuple

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Yes
from afflict.engine.language.names import Name
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.events.event import About, Rolled
from afflict.events.wording import folded
from afflict.rulesets.items import ItemName
from afflict.rulesets.lur_asko.ammunition import set_one_aside
from afflict.rulesets.lur_asko.delivery import dose
from afflict.rulesets.lur_asko.settings import Points, Settings, Shorthand, shorthand
from afflict.rulesets.lur_asko.state import Creature, Modifier, Table, Weapon, World
from afflict.rulesets.lur_asko.weapons import wears_off

COATING_ROLL = Rule(
    "coating.roll",
    "Coating takes a d20, or a d12 for an arrow or bolt. At or under INT plus bonuses succeeds.",
    Source.RULING,
    ("coat_die", "ammunition_die"),
)
COATING = Rule("coating", "Success puts up to 10 points on the weapon.", settings=("coat_amount",))
MIXING = Rule(
    "coating.mixing",
    "Mixed types share one amount of points, and need a container each.",
    Source.RULING,
    COATING.settings,
)
CONTAINER = Rule(
    "coating.container",
    "The container is used up, unless the roll succeeds by 5 or more.",
    settings=("keep_margin",),
)
MISHAP = Rule(
    "coating.mishap",
    "Failing by 10 or more, without proficiency, puts 10 points into the poisoner.",
    settings=("mishap_margin", "mishap_points"),
)


class Outcome(NamedTuple):
    coated: bool
    container_kept: bool
    mishap: bool


def outcome(margin: int, proficient: bool, settings: Settings) -> Outcome:
    mishap = margin <= -settings.mishap_margin and not proficient
    return Outcome(margin >= 0, margin >= settings.keep_margin, mishap)


def die_for(kind: str, settings: Settings) -> int:
    return settings.ammunition_die if kind in ("arrow", "bolt") else settings.coat_die


class CoatingRolled(Rolled, tag="coating_rolled"):
    item: str
    intellect: int
    bonus: int
    modifier: int
    margin: int
    hindered: bool
    in_combat: bool

    def sheet_keys(self) -> list[str]:
        return [f"coating.{self.item}"] if self.margin < 0 else []

    def tell(self) -> str:
        target = self.intellect + self.bonus + self.modifier
        extras = "".join(f" {extra:+}" for extra in (self.bonus, self.modifier) if extra)
        result = f"{'succeeds' if self.margin >= 0 else 'fails'} by {abs(self.margin)}"
        shows = "is called as" if self.dice.called else "shows"
        notes = ["hindered"] if self.hindered else []
        if self.in_combat:
            notes.append("a slowing major action")
        return (
            f"{self.who} tries to coat the {self.item}: d{self.dice.sides} {shows} "
            f"{target - self.margin} against TN {target} (INT {self.intellect}{extras}), and "
            f"{result}{''.join(f'; {note}' for note in notes)}."
        )


class Coated(About, tag="coated"):
    touches = ("coating.{item}",)
    item: str
    points: dict[str, int]

    def reduce(self, state: World) -> None:
        state.characters[self.who].items[folded(self.item)].coating = dict(self.points)

    def tell(self) -> str:
        return f"{self.who}'s {self.item} is coated with {shorthand(self.points)}."


class ContainerUsed(About, tag="container_used"):
    touches = ("containers.{poison}",)
    poison: str
    left: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].containers[self.poison] = self.left

    def tell(self) -> str:
        return f"{self.who} uses up a container of Type {self.poison}; {self.left} left."


class Coat(Command):
    """Try to poison a weapon. A bare type means as many points as the poisoner can apply."""

    examples = ("coat D'Arcy dagger A", "coat D'Arcy arrow A5/B5 modifier=-2 rolls 7")
    who: Name
    item: ItemName
    poison: Annotated[Points, Shorthand(bare=True)]
    modifier: Modifier = 0
    force: Yes = False

    def decide(self, table: Table) -> None:
        poisoner, settings = table[self.who], table.settings
        weapon = poisoner.item(self.item)
        table.require(poisoner, poisoner.obstacle(), force=self.force)
        most = poisoner.coat_amount or settings.coat_amount
        points = {type_: most if count is None else count for type_, count in self.poison.items()}
        if problem := _unfit_weapon(poisoner, weapon) or _unfit_poison(poisoner, points, most):
            raise Refused(problem)
        if poisoner.int is None:
            raise Refused(f"{self.who} has no int to roll against; `set` it with int=N")

        key = f"{table.identify(f'coat {poisoner.dice_name} {self.item}')}/{poisoner.dice_name}"
        label = f"{self.who} coating the {weapon.name}"
        dice = table.roll(self.who, label, key, die_for(weapon.kind, settings), 1)
        terms = poisoner.int, poisoner.coat_bonus, self.modifier
        margin = sum(terms) - dice.faces[0][0]
        notes = "hindered" in poisoner.statuses, table.state.combat is not None
        event = CoatingRolled(self.who, dice, None, weapon.name, *terms, margin, *notes)
        rolled = table.emit(event, COATING_ROLL)

        coated, container_kept, mishap = outcome(margin, poisoner.proficient, settings)
        if coated:
            if weapon.count:
                weapon = set_one_aside(table, poisoner, weapon, rolled)
            rule = MIXING if len(points) > 1 else COATING
            applied = table.emit(Coated(self.who, weapon.name, points), rule, rolled)
            table.start(wears_off, poisoner, settings.coating_lasts, applied, weapon.name)
        for type_ in points:
            if container_kept:
                kept = f"the container of Type {type_} is kept"
                table.spare(poisoner, kept, (f"containers.{type_}",), CONTAINER, rolled)
            else:
                used = ContainerUsed(self.who, type_, poisoner.containers[type_] - 1)
                table.emit(used, CONTAINER, rolled)
        if mishap:
            dose(table, poisoner, dict.fromkeys(points, settings.mishap_points), MISHAP, rolled)


def _unfit_weapon(poisoner: Creature, weapon: Weapon) -> str | None:
    if not weapon.competent:
        return f"{poisoner.name} is not competent with the {weapon.name}"
    if weapon.blunt:
        return f"the {weapon.name} is blunt, and a blunt weapon takes no poison"
    if weapon.kind == "ranged":
        return f"the {weapon.name} is ranged; only an arrow, a bolt or a thrown weapon takes poison"
    if weapon.coating:
        return f"the {weapon.name} is already coated; `clean` it first"
    return None


def _unfit_poison(poisoner: Creature, points: dict[str, int], most: int) -> str | None:
    if not all(points.values()):
        return "a coating needs at least 1 point of each type in it"
    if len(points) > 1 and not poisoner.proficient:
        return f"mixed types need proficient=yes, and {poisoner.name} is not proficient"
    if sum(points.values()) > most:
        return f"{shorthand(points)} is more than {poisoner.name}'s coat_amount of {most} points"
    for type_ in points:
        if not poisoner.containers[type_]:
            return f"{poisoner.name} has no container of Type {type_}; `buy` one"
    return None
