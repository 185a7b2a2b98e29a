"""Acid burns on as poison does, and eats through the victim's items unless it is washed off."""

from afflict.engine.language.command import Command
from afflict.engine.language.names import Each
from afflict.engine.rule import Rule, Source, timer
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.gear import destroy
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.stacks import OWN_STACK, leave_stack, remedy
from afflict.rulesets.dice_pool.state import Effect, Fighter, Gear, Lingering, Table, Wound
from afflict.rulesets.items import AboutItem

ACID = Rule(
    "acid",
    "Acid is rolled again every round, with as many dice as it last did damage, until none "
    "succeeds.",
)
SPLASH = Rule(
    "acid.splash",
    "Acid gets on every item of its victim that is not acidproof, or on just those named. "
    "A second splash does not restart an item's count.",
    Source.RULING,
)
CORROSION = Rule(
    "acid.corrosion",
    "Acid destroys an item five rounds later, unless it is washed off.",
    settings=("acid_rounds", "round_length"),
)
WASH = Rule("acid.wash", "Washing ends acid, and saves the items that it was on.")


class Splashed(AboutItem, tag="splashed"):
    touches = ("destroyed",)
    sentences = ("Acid gets on {who}'s {item}.", "Acid gets on {who}'s {item}.")


class Rinsed(AboutItem, tag="rinsed"):
    touches = ("destroyed",)
    sentences = ("{who}'s {item} is washed clean.", "{who}'s {item} are washed clean.")


def has_acid(owner: Fighter, item: Gear) -> bool:
    return corrodes.key(item.name) in owner.timers


def splash(table: Table, wound: Wound) -> None:
    leave_stack(table, wound, OWN_STACK)
    victim, settings = wound.victim, table.settings
    aimed_at = victim.items.keys() if wound.on is None else set(map(folded, wound.on))
    for key, item in victim.items.items():
        if key not in aimed_at or has_acid(victim, item):
            continue
        if item.acidproof:
            table.spare(
                victim, f"the {item.name} is acidproof", ("destroyed",), SPLASH, wound.cause
            )
        else:
            splashed = table.emit(Splashed(victim.name, item.name), SPLASH, wound.cause)
            delay_ms = settings.acid_rounds * settings.round_length
            table.start(corrodes, victim, delay_ms, splashed, item.name)


@timer(CORROSION, "acid destroys the {}")
def corrodes(table: Table, owner: Fighter, item: str, cause: Ref) -> None:
    destroy(table, owner, owner.item(item), "acid", CORROSION, cause)


def stop_corroding(table: Table, owner: Fighter, item: Gear, cause: Ref) -> None:
    table.cancel(corrodes, owner, cause, item.name)


EFFECT = Effect(splash, Lingering(ACID, harm=hurt), "acid", item_lost=stop_corroding)


class Wash(Command):
    """End all of someone's acid, and save their items."""

    examples = ("wash Tor",)
    who: Each

    def decide(self, table: Table) -> None:
        victim = table[self.who]
        splashed = [item for item in victim.items.values() if has_acid(victim, item)]
        if "acid" in victim.stack_counts or not splashed:
            remedy(table, victim, "acid", "is washed off", WASH)
        for item in splashed:
            stop_corroding(table, victim, item, table.emit(Rinsed(self.who, item.name), WASH))
