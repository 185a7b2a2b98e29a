"""The `lur-asko` rules."""

from oracle.model import Model, need

HOUR = 3_600_000
TYPES = "ABC"
MEAT = ["yes", "difficult", "no"]
BOOK = {
    "half_life.A": 60_000,
    "half_life.B": HOUR // 2,
    "half_life.C": 24 * HOUR,
    "statuses.A.1": ["hindered"],
    "statuses.A.2": ["stunned"],
    "statuses.A.3": ["stunned", "paralyzed"],
    "statuses.A.4": ["stunned", "paralyzed", "breathless"],
}
TRAITS = {
    **dict.fromkeys(["species", "edible", "breath", "int"]),
    **dict.fromkeys(["venomous", "proficient", "dead"], False),
    **{"organic": True, "coat_bonus": 0, "coat_amount": 10, "coins": 0, "revivable": True},
}


class LurAsko(Model):
    def __init__(self):
        super().__init__()
        self.rules = dict(BOOK)
        self.resists_given = 0

    def round_length(self):
        return 5000

    # Characters

    def add(self, name, traits):
        need(name not in self.people)
        pools = {key: dict.fromkeys(TYPES, 0) for key in ("points", "degree", "containers")}
        blank = {"statuses": set(), "items": {}, "resists": {}, "choking_since": None}
        self.people[name] = TRAITS | pools | blank | traits

    def set(self, name, key, value):
        self.person(name)[key] = value
        self.update(name)
        if key == "breath":
            self.hold_breath(name)

    def rule(self, key, value):
        super().rule(key, value)
        for name in self.people:
            self.update(name)

    def live_degree(self, name):
        person = self.people[name]
        return {kind: person["points"][kind] // person["injury_factor"] for kind in TYPES}

    def update(self, name, catch_up=False):
        """Work out the cap, degrees, statuses and breath afresh."""
        person = self.people.get(name)
        if not person or person["dead"]:
            return
        for kind in TYPES:
            person["points"][kind] = min(person["points"][kind], 10 * person["injury_factor"])
        if catch_up or name not in self.order:
            person["degree"] = self.live_degree(name)
        person["statuses"] = set()
        for kind, degree in person["degree"].items():
            rows = [self.rules.get(f"statuses.{kind}.{n}") for n in range(degree, 0, -1)]
            person["statuses"].update(next((row for row in rows if row is not None), []))
        if "breathless" not in person["statuses"]:
            person["choking_since"] = None
            self.hold_breath(name)
        elif person["choking_since"] is None:
            person["choking_since"] = self.time
            self.alarm = True
            self.hold_breath(name)

    def turn_ended(self, name):
        self.update(name, catch_up=True)

    def left_order(self, name):
        self.update(name)

    # Life and death

    def hold_breath(self, name):
        person = self.people[name]
        self.cancel("kill", name, "air")
        if person["choking_since"] is None or person["breath"] is None:
            return
        left = person["choking_since"] + person["breath"] - self.time
        if left > 0:
            self.schedule(left, "kill", name, "air")
        else:
            self.kill(name, "air")

    def kill(self, name, cause=None):
        person = self.person(name)
        need(not person["dead"])
        person.update(dead=True, choking_since=None, untainted=None)
        person["revivable"] = not (cause == "air" and "breathless" in person["statuses"])
        self.alarm = True
        self.hold_breath(name)
        for kind in TYPES:
            self.cancel("halve", name, kind)
        degree = self.live_degree(name)
        if person["edible"] in MEAT[:2] and (degree["B"] >= 3 or degree["C"] >= 1):
            person["untainted"] = person["edible"]
            person["edible"] = MEAT[MEAT.index(person["edible"]) + 1]

    def revive(self, name):
        person = self.person(name)
        need(person["dead"] and person["revivable"])
        person.update(dead=False, edible=person["untainted"] or person["edible"])
        for kind in TYPES:
            self.restart_clock(name, kind)
            self.update(name)

    def act(self, name, force):
        person = self.person(name)
        need(force or not (person["dead"] or "paralyzed" in person["statuses"]))

    # Poison

    def restart_clock(self, name, kind):
        if self.people[name]["points"][kind]:
            self.schedule(self.rules[f"half_life.{kind}"], "halve", name, kind)

    def halve(self, name, kind):
        self.people[name]["points"][kind] //= 2
        self.restart_clock(name, kind)
        self.update(name)

    def deliver(self, name, poison, halved=False, own_venom=False):
        person = self.person(name)
        if person["dead"] or not person["organic"]:
            return
        for kind, points in sorted(poison.items()):
            percents = [p for _, p, only in person["resists"].values() if only in (None, kind)]
            percents += [50] * (own_venom + (person["species"] in ("dryad", "anthrosaur")))
            for percent in [50] * halved + sorted(percents):
                points = points * percent // 100
            if points:
                person["points"][kind] += points
                self.restart_clock(name, kind)
                self.update(name)

    def dose(self, targets, poison):
        for name in targets:
            self.deliver(name, poison)

    def hit(self, targets, venom, by=None, item=None, damage=None, halved=False, force=False):
        need(all(name in self.people for name in targets))
        if by:
            self.act(by, force)
        if item:
            self.item(by, item)
        if damage == 0:
            return
        for name in targets:
            target = self.people[name]
            kin = by and target["species"] and self.people[by]["species"] == target["species"]
            self.deliver(name, venom, halved, bool(kin and target["venomous"]))
            if item:
                self.deliver(name, self.item(by, item)["coating"], halved)
                self.clean(by, item)

    def treat(self, name, kind, points=None):
        person = self.person(name)
        if not person["dead"]:
            person["points"][kind] = max(0, person["points"][kind] - points) if points else 0
            self.update(name)

    def resist(self, name, percent, label, kind=None, duration=None):
        self.resists_given += 1
        self.person(name)["resists"][self.resists_given] = label, percent, kind
        if duration:
            self.schedule(duration, "end_resist", name, self.resists_given)

    def unresist(self, name, label):
        numbers = [n for n, resist in self.person(name)["resists"].items() if resist[0] == label]
        need(numbers)
        self.end_resist(name, numbers[0])

    def end_resist(self, name, number):
        del self.people[name]["resists"][number]
        self.cancel("end_resist", name, number)

    # Weapons

    def item(self, name, item):
        need(item in self.person(name)["items"])
        return self.people[name]["items"][item]

    def give(self, name, item, kind, flaw=None):
        need(item not in self.person(name)["items"])
        self.people[name]["items"][item] = {"kind": kind, "flaw": flaw, "coating": {}}

    def drop(self, name, item):
        self.clean(name, item)
        del self.people[name]["items"][item]

    def clean(self, name, item):
        self.item(name, item)["coating"] = {}
        self.cancel("clean", name, item)

    def buy(self, name, kind, count):
        person = self.person(name)
        need(person["coins"] >= 50 * count)
        person["coins"] -= 50 * count
        person["containers"][kind] += count

    def coat(self, name, item, poison, modifier=None, force=False):
        person, weapon = self.person(name), self.item(name, item)
        poison = {kind: points or person["coat_amount"] for kind, points in poison.items()}
        self.act(name, force)
        need(not weapon["flaw"] and weapon["kind"] != "ranged" and not weapon["coating"])
        need(sum(poison.values()) <= person["coat_amount"])
        need(len(poison) == 1 or person["proficient"])
        need(all(person["containers"][kind] for kind in poison) and person["int"] is not None)
        roll = self.throw_one(12 if weapon["kind"] in ("arrow", "bolt") else 20)
        margin = person["int"] + person["coat_bonus"] + (modifier or 0) - roll
        if margin >= 0:
            weapon["coating"] = poison
            self.schedule(12 * HOUR, "clean", name, item)
        if margin < 5:
            for kind in poison:
                person["containers"][kind] -= 1
        if margin <= -10 and not person["proficient"]:
            self.dose([name], dict.fromkeys(poison, 10))

    def sheet(self, name):
        person = self.people[name]
        keys = "points degree statuses dead revivable edible coins containers"
        coating = {
            item: "/".join(f"{k}{n}" for k, n in sorted(weapon["coating"].items())) or None
            for item, weapon in person["items"].items()
        }
        return {key: person[key] for key in keys.split()} | {"coating": coating}
