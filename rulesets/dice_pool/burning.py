"""Fire catches on flammable items, and hurts their bearer and everyone near, with no roll."""

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Yes
from afflict.engine.language.names import Each, Name
from afflict.engine.rule import Rule, Source, timer
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.gear import destroy
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.positions import standing_neighbours
from afflict.rulesets.dice_pool.state import Effect, Fighter, Gear, Table, World, Wound
from afflict.rulesets.items import AboutItem

IGNITION = Rule(
    "burning.ignition",
    "A burning wound lights the victim's flammable items, magical or not, if they have any.",
)
FIRE = Rule(
    "burning.fire",
    "Each round, a fire does one damage to its bearer and to everyone within reach.",
    settings=("fire_damage", "reach", "round_length"),
)
SPREADING = Rule(
    "burning.spreading",
    "A fire that hurts a neighbour lights their flammable items too.",
    Source.HOUSE,
    ("fire_ignites",),
)
NO_SPREADING = Rule(
    "burning.no_spreading",
    "A fire hurts its neighbours, and does not light their items.",
    Source.RULING,
    ("fire_ignites",),
)
BURNING_UP = Rule(
    "burning.burning_up",
    "An item is destroyed by the second tick of fire after it caught.",
    settings=("burn_rounds",),
)
BURNT_OUT = Rule("burning.burnt_out", "A fire with no item left to burn goes out.", Source.RULING)
EXTINGUISH = Rule("burning.extinguish", "Putting out a fire takes a non-combat action.")


class Ignited(AboutItem, tag="ignited"):
    noticed = True
    touches = ("burning", "destroyed")
    notable = True
    sentences = ("{who}'s {item} catches fire.", "{who}'s {item} catch fire.")

    def reduce(self, state: World) -> None:
        state.characters[self.who].items[folded(self.item)].burning = True

    def tell_without_numbers(self) -> str:
        return f"{self.who} catches fire."


class FireTicked(About, tag="fire_ticked"):
    def reduce(self, state: World) -> None:
        for item in burning_items(state.characters[self.who]):
            item.fire_ticks += 1

    def tell(self) -> str:
        return f"{self.who} burns."


class FireSpread(About, tag="fire_spread"):
    source: str

    def tell(self) -> str:
        return f"The fire on {self.source} reaches {self.who}."

    def jumps_from(self) -> str:
        return self.source


class FireOut(About, tag="fire_out"):
    noticed = True
    touches = ("burning", "destroyed")
    notable = True
    alarming = False
    put_out_by: str | None

    def reduce(self, state: World) -> None:
        for item in burning_items(state.characters[self.who]):
            item.burning, item.fire_ticks = False, 0

    def tell(self) -> str:
        if self.put_out_by == self.who:
            return f"{self.who} puts out the fire."
        if self.put_out_by:
            return f"{self.put_out_by} puts out the fire on {self.who}."
        return f"The fire on {self.who} goes out."


def burning_items(bearer: Fighter) -> list[Gear]:
    return [item for item in bearer.items.values() if item.burning]


def _light(table: Table, victim: Fighter, rule: Rule, cause: Ref) -> None:
    for item in victim.items.values():
        if item.flammable and not item.burning:
            lit = table.emit(Ignited(victim.name, item.name), rule, cause)
            if fire_ticks.key() not in victim.timers:
                table.start(fire_ticks, victim, table.settings.round_length, lit)


def ignite(table: Table, wound: Wound) -> None:
    _light(table, wound.victim, IGNITION, wound.cause)
    if not burning_items(wound.victim):
        keys = ("burning", "destroyed")
        table.spare(wound.victim, "nothing flammable to catch", keys, IGNITION, wound.cause)


@timer(FIRE, "the fire burns")
def fire_ticks(table: Table, bearer: Fighter, tag: str, cause: Ref) -> None:
    settings = table.settings
    ticked = table.emit(FireTicked(bearer.name), FIRE, cause)
    table.start(fire_ticks, bearer, settings.round_length, ticked)
    hurt(table, bearer, settings.fire_damage, FIRE, ticked)
    for neighbour in standing_neighbours(table, bearer):
        table.happen(_spread, bearer, neighbour, ticked)
    table.happen(_burn_up, bearer, ticked)


def _spread(table: Table, bearer: Fighter, neighbour: Fighter, cause: Ref) -> None:
    spread = table.emit(FireSpread(neighbour.name, bearer.name), FIRE, cause)
    scorched = hurt(table, neighbour, table.settings.fire_damage, FIRE, spread)
    if table.settings.fire_ignites:
        _light(table, neighbour, SPREADING, scorched)


def _burn_up(table: Table, bearer: Fighter, cause: Ref) -> None:
    for item in burning_items(bearer):
        if item.fire_ticks >= table.settings.burn_rounds:
            destroy(table, bearer, item, "fire", BURNING_UP, cause)


def burn_out(table: Table, bearer: Fighter, lost: Gear, cause: Ref) -> None:
    if lost.burning and not any(item.burning for item in bearer.items.values()):
        table.cancel(fire_ticks, bearer, table.emit(FireOut(bearer.name, None), BURNT_OUT, cause))


EFFECT = Effect(ignite, sheet_key="burning", item_lost=burn_out)


class Extinguish(Command):
    """Put out someone's fire. Whoever does it needs a non-combat action."""

    examples = ("extinguish Tor", "extinguish Tor by=Ila")
    who: Each
    by: Name | None = None
    force: Yes = False

    def decide(self, table: Table) -> None:
        bearer, actor = table[self.who], table[self.by or self.who]
        table.require(actor, actor.obstacle("non_combat", table.settings), force=self.force)
        if burning_items(bearer):
            table.cancel(fire_ticks, bearer, table.emit(FireOut(self.who, actor.name), EXTINGUISH))
        else:
            table.spare(bearer, "no fire to put out", ("burning",))
