"""The d20 rules written out the long way, row by row. It imports nothing of afflict.

It throws its own dice, and lists them so that the real rules can be given the same ones.
"""

ROUND, MINUTE, HOUR, DAY = 6_000, 60_000, 3_600_000, 86_400_000

DC = {
    "assassins-blood": 10, "burnt-othur-fumes": 13, "crawler-mucus": 13, "essence-of-ether": 15,
    "malice": 15, "midnight-tears": 17, "oil-of-taggit": 13, "pale-tincture": 16,
    "purple-worm-poison": 21, "serpent-venom": 11, "spiders-sting": 13, "torpor": 15,
    "truth-serum": 11, "wyvern-poison": 14, "sewer-plague": 11, "cackle-fever": 10,
    "sight-rot": 15, "burning": None, "dehydration": None,
}  # fmt: skip
CONTAGIONS = ("sewer-plague", "cackle-fever", "sight-rot", "fit")
FIRST_DAMAGE = {
    "assassins-blood": (1, 12), "burnt-othur-fumes": (3, 6), "midnight-tears": (9, 6),
    "pale-tincture": (1, 6), "purple-worm-poison": (10, 6), "serpent-venom": (3, 6),
    "wyvern-poison": (7, 6),
}  # fmt: skip
ONLY_DAMAGE = ("midnight-tears", "purple-worm-poison", "serpent-venom", "wyvern-poison")
CONDITIONS = {
    "assassins-blood": "poisoned", "crawler-mucus": "poisoned paralyzed",
    "essence-of-ether": "poisoned unconscious", "malice": "poisoned blinded",
    "oil-of-taggit": "poisoned unconscious", "pale-tincture": "poisoned",
    "spiders-sting": "poisoned", "torpor": "poisoned speed-halved",
    "truth-serum": "poisoned truthful", "sight-rot": "blinded", "fit": "incapacitated",
}  # fmt: skip
LASTS = {
    "assassins-blood": DAY, "crawler-mucus": MINUTE, "essence-of-ether": 8 * HOUR, "malice": HOUR,
    "oil-of-taggit": DAY, "spiders-sting": HOUR, "truth-serum": HOUR, "fit": MINUTE,
}  # fmt: skip
AT_START, AT_END = ("burnt-othur-fumes", "burning"), ("crawler-mucus", "fit")


class Someone:
    def __init__(self, name, hp, con, resist, vulnerable, immune, advantage):
        self.name, self.hp, self.max_hp, self.con = name, hp, hp, con
        self.resist, self.vulnerable, self.immune = resist, vulnerable, immune
        self.advantage = advantage
        self.exhaustion, self.dead, self.laughs_again_at = 0, False, 0
        self.has = {}

    def active(self, name):
        return name in self.has and not self.has[name].get("dormant")

    def sheet(self):
        conditions = {each for state in self.has.values() for each in state.get("conditions", ())}
        return {
            "hp": self.hp,
            "down": self.hp == 0,
            "dead": self.dead,
            "exhaustion": self.exhaustion,
            "afflictions": set(self.has) - {"fit"},
            "conditions": conditions,
        }


class Naive:
    def __init__(self, random):
        self.random, self.thrown = random, []
        self.cast, self.alarms, self.now = {}, [], 0
        self.order, self.place, self.round_began = [], 0, 0

    def throw(self, count, sides):
        faces = [self.random.randint(1, sides) for _ in range(count)]
        self.thrown.append(",".join(map(str, faces)))
        return faces

    def save(self, who, name, up=False, down=False):
        up = up or ("contagion" if name in CONTAGIONS else "poison") in who.advantage
        faces = self.throw(1 if up == down else 2, 20)
        return (max(faces) if up else min(faces)) + who.con - 2 * who.exhaustion

    # Time

    def forget(self, who, name, what=None):
        self.alarms = [
            each for each in self.alarms if each[1:3] != (who, name) or what not in (None, each[3])
        ]

    def set_alarm(self, who, name, what, delay):
        self.forget(who, name, what)
        self.alarms.append((self.now + delay, who, name, what))

    def until(self, hour):
        return (hour * HOUR - self.now) % DAY or DAY

    def wind(self, who, name):
        """Set or stop the alarm for what repeats."""
        if not who.active(name):
            return
        delay = None
        if name == "dehydration" and not who.dead:
            delay = self.until(0)
        elif who.hp == 0 or (name == "burning" and "fire" in who.immune):
            delay = None
        elif name in (*AT_START, *AT_END) and who not in self.order:
            delay = ROUND
        elif name == "pale-tincture":
            delay = DAY
        elif name == "sewer-plague":
            delay = self.until(6)
        if delay is None:
            self.forget(who, name, "repeat")
        elif not any(each[1:] == (who, name, "repeat") for each in self.alarms):
            self.set_alarm(who, name, "repeat", delay)

    def wind_all(self, who):
        for name in who.has:
            self.wind(who, name)

    def pass_time(self, until):
        while self.alarms and (alarm := min(self.alarms, key=lambda each: each[0]))[0] <= until:
            self.alarms.remove(alarm)
            self.now, who, name, what = alarm
            if what == "end":
                self.end(who, name)
            elif what == "repeat":
                self.repeat(who, name)
            elif what == "midnight":
                options = who.has.pop(name)["options"]
                if not who.dead:
                    self.strike(who, name, **options)
            else:
                who.has[name]["dormant"] = False
                if not who.dead:
                    who.has[name]["levels"] = 1
                    self.tire(who)
                self.wind(who, name)
        self.now = until

    def wait(self, length):
        self.pass_time(self.now + length)

    def turn(self, names):
        who = self.order[self.place]
        for name in [each for each in who.has if each in names]:
            if who.hp and name in who.has:
                self.repeat(who, name)

    def combat(self, fighters):
        self.order, self.place, self.round_began = fighters, 0, self.now
        for who in fighters:
            self.wind_all(who)
        self.turn(AT_START)

    def next(self):
        self.turn(AT_END)
        self.place = (self.place + 1) % len(self.order)
        if self.place == 0:
            self.round_began += ROUND
        self.pass_time(self.round_began + ROUND * self.place // len(self.order))
        self.turn(AT_START)

    def end_combat(self):
        fighters, self.order = self.order, []
        for who in fighters:
            self.wind_all(who)

    # Harm

    def roll_damage(self, who, count, sides, type_, saved=False, tincture=False):
        if type_ not in who.immune:
            amount = sum(self.throw(count, sides))
            self.damage(who, amount // 2 if saved else amount, type_, tincture)

    def damage(self, who, amount, type_, tincture=False):
        amount = amount // 2 if type_ in who.resist else amount
        amount = amount * 2 if type_ in who.vulnerable else amount
        if who.dead or type_ in who.immune or amount == 0:
            return
        if tincture:
            who.has["pale-tincture"]["harm"] += min(amount, who.hp)
        who.hp = max(who.hp - amount, 0)
        if who.hp == 0:
            self.wind_all(who)
        self.wake(who, "oil-of-taggit")
        if who.hp and who.active("cackle-fever") and type_ != "psychic":
            self.strike(who, "fit", dc=13)

    def wake(self, who, *also):
        for name in ("essence-of-ether", "spiders-sting", *also):
            if name in who.has:
                who.has[name]["conditions"] -= {"unconscious"}

    def heal(self, who, amount):
        if not who.dead:
            was, harm = who.hp, who.has.get("pale-tincture", {}).get("harm", 0)
            who.hp = min(who.hp + amount, who.max_hp - harm)
            if was == 0 and who.hp:
                self.wind_all(who)

    def tire(self, who):
        who.exhaustion += 1
        if who.exhaustion == 6:
            self.kill(who)

    def refresh(self, who, *kept_by):
        if who.exhaustion > sum(who.has.get(name, {}).get("levels", 0) for name in kept_by):
            who.exhaustion -= 1
        if "dehydration" in who.has:
            free = who.exhaustion - who.has.get("cackle-fever", {}).get("levels", 0)
            who.has["dehydration"]["levels"] = min(who.has["dehydration"]["levels"], free)
        if who.exhaustion == 0 and who.active("sewer-plague"):
            self.end(who, "sewer-plague")

    def kill(self, who):
        who.dead, who.hp = True, 0
        self.wind_all(who)

    def revive(self, who):
        if who.dead:
            who.dead, who.hp = False, 1
            if "pale-tincture" in who.has:
                tincture = who.has["pale-tincture"]
                tincture["harm"] = min(tincture["harm"], who.max_hp - 1)
            if who.exhaustion == 6:
                self.refresh(who)
            self.wind_all(who)

    # Afflictions

    def expose(self, who, name, **options):
        if who.dead or (name == "cackle-fever" and self.now < who.laughs_again_at):
            return
        if name == "midnight-tears":
            who.has[name] = {"dormant": True, "options": options}
            self.set_alarm(who, name, "midnight", self.until(0))
        else:
            self.strike(who, name, **options)

    def strike(self, who, name, dc=None, up=False, down=False, save=True):
        dc = dc or DC[name]
        total = self.save(who, name, up, down) if dc and save else None
        if total is not None and total >= dc:
            if name in (*ONLY_DAMAGE, "assassins-blood"):
                self.roll_damage(who, *FIRST_DAMAGE[name], "poison", saved=True)
            return
        if name in ("sewer-plague", "cackle-fever"):
            self.infect(who, name)
            return
        conditions = set(CONDITIONS.get(name, "").split())
        if name == "spiders-sting":
            asleep = "unconscious" in who.has.get(name, {}).get("conditions", ())
            if asleep or (total is not None and total <= dc - 5):
                conditions.add("unconscious")
        if "poisoned" in conditions and "poisoned" in who.immune:
            conditions = set()
        goes_on = conditions or name in ("pale-tincture", "dehydration", *AT_START)
        if goes_on:
            state = who.has.setdefault(name, {"harm": 0, "levels": 0, "conditions": set()})
            state.update(dc=dc, saves=0)
            self.forget(who, name)
            lasts = sum(self.throw(4, 6)) * HOUR if name == "torpor" else LASTS.get(name)
            if lasts:
                self.set_alarm(who, name, "end", lasts)
        if name == "fit":
            self.roll_damage(who, 1, 10, "psychic")
        elif name in FIRST_DAMAGE:
            self.roll_damage(who, *FIRST_DAMAGE[name], "poison", tincture=name == "pale-tincture")
        if goes_on:
            state["conditions"] = conditions
            self.wind(who, name)

    def infect(self, who, name):
        if name not in who.has:
            who.has[name] = {"dormant": True, "saves": 0, "levels": 0}
            self.set_alarm(who, name, "onset", self.throw(1, 4)[0] * DAY)
        elif who.active(name):
            who.has[name]["saves"] = 0
            self.forget(who, name)
            self.wind(who, name)

    def repeat(self, who, name):
        state = who.has[name]
        if name == "burning":
            self.roll_damage(who, 1, 4, "fire")
        elif name == "dehydration":
            state["levels"] += 1
            self.tire(who)
        elif name == "sewer-plague":
            if self.save(who, name) >= 11:
                self.refresh(who, "cackle-fever")
            else:
                self.tire(who)
        elif self.save(who, name) >= state["dc"]:
            state["saves"] += 1
            if state["saves"] == {"burnt-othur-fumes": 3, "pale-tincture": 7}.get(name, 1):
                self.end(who, name)
        elif name not in AT_END:
            self.roll_damage(who, 1, 6, "poison", tincture=name == "pale-tincture")
        self.wind(who, name)

    def end(self, who, name):
        state = who.has.pop(name, None)
        self.forget(who, name)
        if name == "cackle-fever" and state:
            self.end(who, "fit")
            if state["levels"]:
                self.refresh(who)

    def rest(self, sleepers, length):
        self.wait(length)
        for who in sleepers:
            if who.hp and not who.active("sewer-plague"):
                self.heal(who, who.max_hp)
                self.refresh(who, "cackle-fever", "dehydration")
            if who.hp and who.active("cackle-fever") and self.save(who, "cackle-fever") >= 13:
                who.has["cackle-fever"]["saves"] += 1
                if who.has["cackle-fever"]["saves"] == 3:
                    self.end(who, "cackle-fever")
                    who.laughs_again_at = self.now + 365 * DAY
