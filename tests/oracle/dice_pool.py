"""The `dice-pool` rules."""

from oracle.model import Model, need

DAY = 86_400_000
ACTIONS = ("non_combat", "combat", "defensive", "passive")
STACKS = ("poison", "acid", "freezing", "disease")
STAND_IN = {"poison": "disease", "disease": "poison"}


class DicePool(Model):
    def __init__(self):
        super().__init__()
        self.rules = {
            "round_length": 6000,
            "die_sides": 6,
            "ties": "defender",
            "fire_ignites": False,
        }
        self.stacks_made = 0
        self.pairs = []  # sets of names declared near each other

    def round_length(self):
        return self.rules["round_length"]

    # Characters

    def add(self, name, traits):
        need(name not in self.people)
        blank = {"max_hp": traits["hp"], "at": None, "stacks": {}, "items": {}, "destroyed": []}
        self.people[name] = blank | traits

    def set(self, name, key, value):
        person = self.person(name)
        if key == "at":
            self.move(name, value)
        elif key == "hp":
            need(value <= person["max_hp"])
            self.change_hp(name, value - person["hp"])
        else:
            person[key] = value
            self.change_hp(name, 0)

    def remove(self, name):
        self.apart(name)
        super().remove(name)

    def change_hp(self, name, change):
        person = self.person(name)
        before = person["hp"]
        person["hp"] = max(0, min(person["max_hp"], before + change))
        if before and not person["hp"]:
            self.alarm = True
            for number in person["stacks"]:
                self.cancel("timed_roll", name, number)
        if person["hp"] and not before:
            for number in person["stacks"]:
                self.arm(name, number)

    def heal(self, name, amount):
        self.change_hp(name, amount)

    def damage(self, name, amount):
        self.change_hp(name, -amount)

    def dice_of(self, name, kind):
        return [s["dice"] for s in self.people[name]["stacks"].values() if s["kind"] == kind]

    def actions(self, name):
        left = [k for k in ACTIONS for _ in range(self.person(name).get(f"actions.{k}", 1))]
        left = left[len(self.dice_of(name, "freezing")) :]
        return {kind: left.count(kind) for kind in ACTIONS}

    def act(self, name, kind, force):
        able = self.person(name)["hp"] and self.actions(name)[kind]
        need(able or force)

    # Places

    def move(self, name, at):
        self.apart(name)
        self.people[name]["at"] = at

    def near(self, names):
        need(all(name in self.people for name in names))
        self.pairs += [{one, other} for one in names for other in names]

    def apart(self, name):
        self.person(name)
        self.pairs = [pair for pair in self.pairs if name not in pair]

    def in_reach(self, name):
        def close(other):
            here, there = self.people[name]["at"], self.people[other]["at"]
            if (
                here
                and there
                and sum((a - b) ** 2 for a, b in zip(here, there, strict=True)) <= 1000**2
            ):
                return True
            return {name, other} in self.pairs

        return [n for n, person in self.people.items() if n != name and person["hp"] and close(n)]

    # Hits

    def defense(self, name, kind):
        person = self.person(name)
        keys = [f"defense.{kind}", f"defense.{STAND_IN.get(kind)}", "defense"]
        found = [person[key] for key in keys if key in person]
        need(found)
        return found[0]

    def contest(self, name, kind, dice):
        attack = self.throw(dice, self.rules["die_sides"])
        defense = self.throw(self.defense(name, kind), self.rules["die_sides"])
        pools = [",".join(map(str, pool)) or "none" for pool in (attack, defense)]
        self.thrown.append(" vs ".join(pools))
        partners = sorted(defense, reverse=True) + [0] * dice
        ties_win = self.rules["ties"] == "attacker"
        pairs = zip(sorted(attack, reverse=True), partners, strict=False)
        return sum(a > d or (ties_win and a == d) for a, d in pairs)

    def hit(self, targets, parts, by=None, skill=None, on=None, force=False):
        if by:
            self.act(by, "combat", force)
        need(all(any(item in self.person(n)["items"] for n in targets) for item in on or []))
        for name in targets:
            for kind, _ in parts:
                self.defense(name, kind)
        for name in targets:
            for kind, dice in parts:
                if not self.strike(name, kind, dice, skill, on):
                    break

    def strike(self, name, kind, dice, skill=None, on=None):
        successes = self.contest(name, kind, dice)
        if not successes:
            return 0
        self.damage(name, successes)
        if kind in STACKS:
            self.inflict(name, kind, successes, skill)
        if kind == "acid":
            self.splash(name, on)
        if kind == "burning":
            self.ignite(name)
        if kind == "electricity" and (reach := self.in_reach(name)):
            pick = self.throw_one(len(reach)) if len(reach) > 1 else 1
            self.strike(reach[pick - 1], kind, successes)
        return successes

    # Stacks

    def inflict(self, name, kind, dice, skill):
        self.stacks_made += 1
        number = self.stacks_made
        self.people[name]["stacks"][number] = {"kind": kind, "dice": dice, "round": self.round}
        if kind == "freezing":
            self.schedule(skill * self.round_length(), "end_stack", name, number)
        self.arm(name, number)

    def arm(self, name, number):
        person = self.people[name]
        if not person["hp"] or number not in person["stacks"]:
            return
        if person["stacks"][number]["kind"] == "disease":
            self.schedule(DAY, "timed_roll", name, number)
        elif name not in self.order:
            self.schedule(self.round_length(), "timed_roll", name, number)

    def end_stack(self, name, number):
        del self.people[name]["stacks"][number]
        self.cancel("timed_roll", name, number)
        self.cancel("end_stack", name, number)

    def timed_roll(self, name, number):
        stack = self.people[name]["stacks"][number]
        too_soon = self.order and stack["round"] == self.round_of_instant()
        if stack["kind"] == "disease" or not too_soon:
            self.roll_stack(name, number)
        self.arm(name, number)

    def roll_stack(self, name, number):
        person = self.people[name]
        stack = person["stacks"][number]
        stack["round"] = self.round_of_instant()
        successes = self.contest(name, stack["kind"], stack["dice"])
        if not successes:
            self.end_stack(name, number)
        elif stack["kind"] == "disease":
            self.set(name, "max_hp", person["max_hp"] - 1)
            self.alarm = True
        else:
            stack["dice"] = successes
            if stack["kind"] != "freezing":
                self.damage(name, successes)

    def round_stacks(self, name):
        stacks = self.people[name]["stacks"] if name in self.people else {}
        return {number: stack for number, stack in stacks.items() if stack["kind"] != "disease"}

    def combat(self, names):
        for name in self.people:
            for stack in self.round_stacks(name).values():
                stack["round"] = None
        super().combat(names)

    def turn_started(self, name):
        for number, stack in self.round_stacks(name).items():
            if self.people[name]["hp"] and stack["round"] != self.round:
                self.roll_stack(name, number)

    def entered_order(self, name):
        for number in self.round_stacks(name):
            self.cancel("timed_roll", name, number)

    def left_order(self, name):
        for number in self.round_stacks(name):
            self.arm(name, number)

    def cure(self, name, kind, stack=None):
        numbers = [n for n, s in self.person(name)["stacks"].items() if s["kind"] == kind]
        for number in numbers[stack - 1 : stack] if stack else numbers:
            self.end_stack(name, number)

    def warm(self, name):
        self.cure(name, "freezing")

    def wash(self, name):
        self.cure(name, "acid")
        for item, state in self.people[name]["items"].items():
            state["acid"] = False
            self.cancel("destroy", name, item)

    # Items, acid and fire

    def give(self, name, item, tags):
        need(item not in self.person(name)["items"])
        self.people[name]["items"][item] = {"tags": tags, "acid": False, "ticks": None}

    def drop(self, name, item):
        need(item in self.person(name)["items"])
        del self.people[name]["items"][item]
        self.cancel("destroy", name, item)
        if not self.burning(name):
            self.cancel("tick", name)

    def destroy(self, name, item):
        self.drop(name, item)
        self.people[name]["destroyed"].append(item)

    def splash(self, name, on):
        for item, state in self.people[name]["items"].items():
            if (
                (on is None or item in on)
                and "acidproof" not in state["tags"]
                and not state["acid"]
            ):
                state["acid"] = True
                self.schedule(5 * self.round_length(), "destroy", name, item)

    def burning(self, name):
        return {i: s for i, s in self.people[name]["items"].items() if s["ticks"] is not None}

    def ignite(self, name):
        was_burning = self.burning(name)
        for state in self.people[name]["items"].values():
            if "flammable" in state["tags"] and state["ticks"] is None:
                state["ticks"] = 0
        if self.burning(name) and not was_burning:
            self.schedule(self.round_length(), "tick", name)

    def tick(self, name):
        self.schedule(self.round_length(), "tick", name)
        self.damage(name, 1)
        for neighbour in self.in_reach(name):
            self.damage(neighbour, 1)
            if self.rules["fire_ignites"]:
                self.ignite(neighbour)
        for item, state in self.burning(name).items():
            state["ticks"] += 1
            if state["ticks"] == 2:
                self.destroy(name, item)

    def extinguish(self, name, by=None, force=False):
        self.person(name)
        self.act(by or name, "non_combat", force)
        for state in self.burning(name).values():
            state["ticks"] = None
        self.cancel("tick", name)

    def sheet(self, name):
        person = self.people[name]
        return {
            "hp": person["hp"],
            "max_hp": person["max_hp"],
            "down": person["hp"] == 0,
            **{kind: self.dice_of(name, kind) for kind in STACKS},
            "burning": bool(self.burning(name)),
            "items": set(person["items"]),
            "destroyed": set(person["destroyed"]),
            "actions": self.actions(name),
            "initiative_penalty": min(1, len(self.dice_of(name, "freezing"))),
        }
