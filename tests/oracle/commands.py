"""Random commands, each as a line for the product and as a call on the model.

Names, durations and places come from short lists, so that timers collide and neighbours meet.
"""

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
ITEMS = ["axe", "bow", "cap"]
SECOND, MINUTE, HOUR = 1000, 60_000, 3_600_000


def spell(value):
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return ",".join(value) or "none"
        case tuple():
            return ",".join(str(millimetres / 1000) for millimetres in value)
        case dict():
            return "/".join(f"{kind}{points or ''}" for kind, points in value.items())
    return str(value)


def options(values):
    """`KEY=VALUE` for each value that is given."""
    durations = ("breath", "for", "round_length", "half_life")
    return " ".join(
        f"{key}={value // SECOND}s" if key.split(".")[0] in durations else f"{key}={spell(value)}"
        for key, value in values.items()
        if value is not None
    )


class Commands:
    """Each method named in `weights` gives a line, and the arguments for the model's method."""

    def __init__(self, random):
        self.random = random
        self.verb = None
        # Each game has its own taste, so that some dwell on what others rarely reach.
        self.taste = [weight * self.pick(0.2, 1, 1, 3) for weight in self.weights.values()]

    def draw(self, model):
        self.model = model
        [verb] = self.random.choices(list(self.weights), self.taste)
        if len(model.people) < 3:
            verb = "add"
        elif verb in ("next", "wait", "combat") and self.chance(0.95):
            verb = "next" if model.order else verb.replace("next", "wait")
        if self.verb == "undo" and self.chance(0.5):
            verb = "redo"
        self.verb = verb
        words, *arguments = getattr(self, verb)()
        return f"{verb} {words}", verb, arguments

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def maybe(self, value, probability=0.3):
        return value if self.chance(probability) else None

    def mostly(self, fitting, anything):
        return self.pick(*(fitting if fitting and self.chance(0.95) else anything))

    def name(self):
        return self.mostly(self.model.people, NAMES)

    def names(self, *counts):
        return self.random.sample(
            list(self.model.people), min(self.pick(*counts), len(self.model.people))
        )

    def fighter(self):
        return self.mostly(self.model.order, NAMES)

    def item_of(self, name):
        return self.mostly(self.model.people.get(name, {}).get("items"), ITEMS)

    def someone(self):
        name = self.name()
        return name, name

    def someones_item(self):
        name = self.name()
        item = self.item_of(name)
        return f"{name} {item}", name, item

    remove = someone
    drop = someones_item

    def add(self):
        name = self.mostly([name for name in NAMES if name not in self.model.people], NAMES)
        traits = {key: value for key, value in self.traits().items() if value is not None}
        return f"{name} {options(traits)}", name, traits

    def set(self):
        name = self.name()
        key, value = self.pick(*(pair for pair in self.overrides().items() if pair[1] is not None))
        return f"{name} {options({key: value})}", name, key, value

    def rule(self):
        key, value = self.pick(*self.house_rules().items())
        return options({key: value}), key, value

    def combat(self):
        names = self.names(1, 2, 3, 3, 4, 5)
        return " ".join(names), names

    def next(self):
        count = self.pick(*self.turns)
        return count, count

    def end(self):
        return ("",)

    undo = redo = end

    def join(self):
        name = self.mostly([n for n in self.model.people if n not in self.model.order], NAMES)
        after = self.maybe(self.fighter(), 0.6)
        return f"{name} {options({'after': after})}", name, after

    def leave(self):
        name = self.fighter()
        return name, name

    def delay(self):
        name, after = self.pick(self.model.turn or "Ann", self.fighter()), self.fighter()
        return f"{name} after={after}", name, after

    def wait(self):
        duration, stop = self.pick(*self.waits), self.maybe(True)
        return f"{duration // SECOND}s {options({'stop': stop})}", duration, stop


SHARED = {
    **{"add": 2, "set": 4, "remove": 1, "rule": 1, "give": 8, "drop": 1, "wait": 6},
    **{
        "combat": 4,
        "next": 14,
        "end": 2,
        "join": 4,
        "leave": 3,
        "delay": 4,
        "undo": 2,
        "redo": 0.3,
    },
}


class DicePoolCommands(Commands):
    weights = SHARED | {"hit": 24, "heal": 7, "damage": 1, "move": 2, "near": 2, "apart": 1}
    weights |= {"cure": 1, "wash": 1, "warm": 1, "extinguish": 1}
    turns = (1, 1, 1, 1, 2, 3, 7)
    waits = (*(n * SECOND for n in (1, 2, 3, 6, 6, 12, 30)), 24 * HOUR, 72 * HOUR)
    lingering = ("poison", "acid", "freezing", "disease", "burning", "electricity")

    apart = wash = warm = Commands.someone

    def place(self):
        return self.pick(0, 600, 1000, 1001), self.pick(0, 0, 800), self.pick(0, 0, 0, -500)

    def traits(self):
        return {
            "hp": self.pick(2, 8, 20, 40, 60),
            "defense": self.maybe(self.pick(0, 1, 1, 2, 3), 0.97),
            f"defense.{self.pick(*self.lingering)}": self.maybe(self.pick(0, 1, 4)),
            "at": self.maybe(self.place(), 0.6),
            f"actions.{self.pick('non_combat', 'combat', 'passive')}": self.maybe(self.pick(0, 2)),
        }

    def overrides(self):
        return self.traits() | {"hp": self.pick(0, 1, 8, 20), "max_hp": self.pick(1, 10, 50)}

    def house_rules(self):
        return {
            "ties": self.pick("attacker", "defender"),
            "fire_ignites": self.chance(0.8),
            "die_sides": self.pick(4, 6, 10),
            "round_length": self.pick(5, 6, 10) * SECOND,
        }

    def hit(self):
        targets = self.names(1, 1, 1, 2, 3)
        kinds = [self.pick(*self.lingering)]
        if self.chance(0.25):
            kinds.insert(0, self.pick("pierce", "slash", "blunt", "force", *self.lingering))
        parts = [(kind, self.random.randint(1, 5)) for kind in kinds]
        given = {
            "by": self.maybe(self.name()),
            "skill": self.pick(1, 2, 3, 9) if "freezing" in kinds else None,
            "on": self.maybe([self.item_of(targets[0])]) if "acid" in kinds else None,
            "force": self.maybe(True, 0.1),
        }
        attack = " ".join(f"{kind} {dice}" for kind, dice in parts)
        return f"{spell(targets)} {attack} {options(given)}", targets, parts, *given.values()

    def give(self):
        name, item = self.name(), self.pick(*ITEMS)
        tags = [tag for tag in ("flammable", "acidproof", "magical") if self.chance(0.6)]
        return f"{name} {item} {' '.join(tags)}", name, item, tags

    def heal(self):
        name, amount = self.name(), self.pick(1, 5, 30)
        return f"{name} {amount}", name, amount

    damage = heal

    def move(self):
        name, at = self.name(), self.place()
        return f"{name} {spell(at)}", name, at

    def near(self):
        names = self.names(2, 3)
        return " ".join(names), names

    def cure(self):
        name, kind, stack = self.name(), self.pick("poison", "disease"), self.maybe(self.pick(1, 2))
        return f"{name} {kind} {options({'stack': stack})}", name, kind, stack

    def extinguish(self):
        name, given = self.name(), {"by": self.maybe(self.name()), "force": self.maybe(True)}
        return f"{name} {options(given)}", name, *given.values()


class LurAskoCommands(Commands):
    weights = SHARED | {"hit": 12, "dose": 10, "treat": 4, "resist": 4, "unresist": 1}
    weights |= {"buy": 8, "coat": 10, "clean": 1, "kill": 2, "revive": 4}
    turns = (1, 1, 1, 2, 3, 12, 35)
    waits = (*(n * SECOND for n in (5, 30, 60, 60, 90)), 30 * MINUTE, 12 * HOUR, 72 * HOUR)

    revive = Commands.someone
    clean = Commands.someones_item

    def kind(self):
        return self.pick(*"AAABC")

    def poison(self, *amounts):
        return {self.kind(): self.pick(*amounts) for _ in range(self.pick(1, 1, 2))}

    def traits(self):
        return {
            "injury_factor": self.pick(1, 3, 5, 10, 20),
            "species": self.pick(None, "adder", "adder", "dryad", "anthrosaur"),
            "organic": self.maybe(self.chance(0.6)),
            "venomous": self.chance(0.5),
            "edible": self.pick(None, "yes", "difficult", "no"),
            "breath": self.maybe(self.pick(5, 30, 60, 120) * SECOND, 0.4),
            "int": self.maybe(self.pick(2, 8, 14), 0.95),
            "proficient": self.chance(0.4),
            "coat_bonus": self.maybe(3),
            "coat_amount": self.maybe(20),
            "coins": self.pick(120, 1000),
        }

    overrides = traits

    def house_rules(self):
        statuses = self.pick([], ["weakened"], ["paralyzed"], ["breathless", "weakened"])
        return {
            f"half_life.{self.kind()}": self.pick(30 * SECOND, MINUTE, 12 * HOUR),
            f"statuses.{self.kind()}.{self.pick(1, 2, 5)}": statuses,
        }

    def hit(self):
        targets, by = self.names(1, 1, 1, 2), self.maybe(self.name(), 0.8)
        item = by and self.maybe(self.item_of(by), 0.5)
        venom = {} if item and self.chance(0.5) else self.poison(1, 7, 15, 40)
        damage, halved, force = self.pick(None, None, 0, 4), self.chance(0.3), self.maybe(True)
        given = options({"by": by, "with": item, "damage": damage, "force": force})
        words = f"{spell(targets)} {spell(venom)} {given} {'halved' * halved}"
        return words, targets, venom, by, item, damage, halved, force

    def dose(self):
        targets, poison = self.names(1, 1, 2), self.poison(1, 7, 15, 40, 99)
        return f"{spell(targets)} {spell(poison)}", targets, poison

    def treat(self):
        name, kind, points = self.name(), self.kind(), self.pick(None, 3, 20)
        return f"{name} {spell({kind: points})}", name, kind, points

    def resist(self):
        name, percent = self.name(), self.pick(0, 33, 50, 75, 150, 200)
        given = {
            "name": self.pick("elixir", "charm", "curse"),
            "type": self.maybe(self.kind()),
            "for": self.maybe(self.pick(*self.waits), 0.6),
        }
        return f"{name} {percent}% {options(given)}", name, percent, *given.values()

    def unresist(self):
        name, label = self.name(), self.pick("elixir", "charm")
        return f"{name} {label}", name, label

    def give(self):
        name, item = self.name(), self.pick(*ITEMS)
        kind = self.pick("melee", "melee", "thrown", "arrow", "bolt", "ranged")
        flaw = self.maybe(self.pick("blunt", "competent=no"), 0.1)
        return f"{name} {item} kind={kind} {flaw or ''}", name, item, kind, flaw

    def buy(self):
        name, kind, count = self.name(), self.kind(), self.pick(1, 3)
        return f"{name} {kind} {count}", name, kind, count

    def coat(self):
        words, name, item = self.someones_item()
        poison = self.pick({self.kind(): None}, self.poison(4, 5, 11))
        given = {"modifier": self.maybe(self.pick(-4, 5)), "force": self.maybe(True)}
        return f"{words} {spell(poison)} {options(given)}", name, item, poison, *given.values()

    def kill(self):
        name, cause = self.name(), self.maybe("air")
        return f"{name} {options({'cause': cause})}", name, cause
