"""Pairs of random games that differ only in what the players may not see."""

from random import Random

PARTY = ("John", "Mira", "Tor")
FOES = ("Wolf", "Imp", "Shadow")
HIDDEN = (("Cloak", "Poison", "Old Zoë"), ("Assassin", "Witch", "Bat"))
"""The first twin's are also words that the players see."""

TRAITS = {
    "dice-pool": "hp={n} defense=2",
    "lur-asko": "injury_factor={n} int=9",
    "d20": "hp={n} save.con=1",
}
ITEMS = {"dice-pool": "flammable", "lur-asko": "kind=melee"}
ATTACKS = {
    "dice-pool": [
        *("hit {} poison 4", "hit {} acid 3", "hit {} disease 4", "hit {} burning 3"),
        *("hit {} freezing 3 skill=2", "hit {} slash 2 rolls 6,1 vs 2,2", "cure {} poison"),
    ],
    "lur-asko": ["hit {} A40 damage=2", "dose {} B30", "dose {} C30", "treat {} B5", "hit {} C9"],
    "d20": [
        *("expose {} pale-tincture", "expose {} crawler-mucus", "damage {} 1d4 fire"),
        *("ongoing {} 1d4 acid save=con dc=12", "expose {} sewer-plague"),
    ],
}
UNSEEN_ATTACKS = {
    "dice-pool": ("poison 2 by={} rolls 6,2 vs 3,2", "poison 2 by={} rolls 5,1 vs 3,2"),
    "lur-asko": ("B9 by={} with=moonblade", "B9 by={} with=sunblade"),
}
"""Each pair does the same to its victim."""
SECRET_EFFECTS = {
    "lur-asko": ("dose {} C3 secret=yes", "dose {} A2 secret=yes"),
    "d20": ("expose {} sight-rot secret=yes rolls 20", "expose {} malice secret=yes rolls 19"),
}
"""Each pair leaves its victim with the same things to notice."""


class Twins:
    """Gives pairs of lines: one for each game."""

    def __init__(self, ruleset, seed):
        self.ruleset, self.random = ruleset, Random(seed)
        self.hidden = [list(names) for names in HIDDEN]
        self.renames = 0

    def traits(self, low, high):
        return TRAITS[self.ruleset].format(n=self.random.randint(low, high))

    def each(self, line):
        return line(0), line(1)

    def beginning(self):
        yield from self.both(f"ruleset {self.ruleset}", "seed 5", "seal")
        yield self.each(lambda twin: f'rule preset.add.lurker{twin}="{self.traits(5, 99)}"')
        for name in PARTY:
            yield from self.both(f"add {name} {self.traits(900, 999)} group=party")
        yield from self.both("seat Ann John", "seat Bob Mira")
        yield self.each(lambda twin: f"add Ogre {self.traits(7000, 9000)} secret=yes")
        for names in zip(*self.hidden, strict=True):
            yield tuple(
                f'add "{name}" {self.traits(900, 999)} hidden=yes group=lair{twin}'
                for twin, name in enumerate(names)
            )
        if kind := ITEMS.get(self.ruleset):
            yield from self.both(f'give John "shadow cloak" {kind}')
            blades = "moonblade", "sunblade"
            yield self.each(lambda twin: f'give "{self.hidden[twin][0]}" {blades[twin]} {kind}')

    def both(self, *lines):
        return [(line, line) for line in lines]

    def move(self):
        """A few pairs of lines, after which the two games look the same again."""
        moves = [self.open_play] * 4 + [self.unseen_play] * 2
        moves += [self.order, self.namesake, self.unseen_attack, self.secret_effect]
        return self.random.choice(moves)()

    def open_play(self):
        pick = self.random.choice
        who, foe = pick([*PARTY, *FOES, "Ogre"]), pick(FOES)
        lines = [
            *[pick(ATTACKS[self.ruleset]).format(who)] * 4,
            *(f"add {foe} {self.traits(900, 999)}", f"remove {foe}", "next", "next 3", "end"),
            *("wait 20s", "wait 90s", "wait 2d", f"mark {who} blessed for=1m"),
            *("say the wolves and the cloak", "whisper Ann you see a shadow"),
        ]
        line = pick(lines)
        if self.ruleset != "lur-asko" and line == "wait 2d":
            line = "wait 4m"  # Nobody may fall, since that would show how strong they were.
        return self.both(line, *pick([(), (), (), ("undo",), ("undo", "redo")]))

    def unseen_play(self):
        def line(twin):
            pick = self.random.choice
            name = f'"{pick(self.hidden[twin])}"'
            return pick(
                [
                    pick(ATTACKS[self.ruleset][:2]).format(name),
                    f"note {name} and the wolves wait {self.random.random()}",
                    f'remind "feed {self.random.random()}" in={pick(["9s", "1m", "1d4h"])}',
                    f"whisper Bob {pick(FOES)} is a traitor",
                    f"mark {name} lurking{self.random.randrange(10**6)}",
                ]
            )

        if self.random.random() < 0.2:
            self.renames += 1
            old = [names[-1] for names in self.hidden]
            for twin, names in enumerate(self.hidden):
                names[-1] = f"Alias{twin}x{self.renames}"
            return [self.each(lambda twin: f'rename "{old[twin]}" {self.hidden[twin][-1]}')]
        return [self.each(line), *self.both(*self.random.choice([(), (), ("undo",)]))]

    def order(self):
        def spy(twin):
            return f'"{self.hidden[twin][1]}"'

        lines = [
            "combat John=20 {}=1{n} Ogre={n} Mira=0",
            "combat party {}",
            "mark John wary until=end:{}",
        ]
        lines += ["order Mira=9 {}=5 John=3", "join Tor after={}", "delay John after={}"]
        line = self.random.choice(lines)
        return [self.each(lambda twin: line.format(spy(twin), n=twin + 1))]

    def namesake(self):
        """A hidden character comes and goes, in one game under the name of one who was seen."""
        names = "Goblin", "Stranger"
        ending = self.random.choice([("remove {}",), ("undo", "undo")])
        lines = ["add {} {} hidden=yes", "mark {} lurking", *ending]
        return [
            *self.both(f"add Goblin {self.traits(5, 99)}", "mark Goblin ugly", "remove Goblin"),
            *(tuple(line.format(name, self.traits(5, 99)) for name in names) for line in lines),
        ]

    def unseen_attack(self):
        attacks = UNSEEN_ATTACKS.get(self.ruleset)
        if not attacks:
            return []
        victim = self.random.choice(PARTY)
        by = [f'"{names[0]}"' for names in self.hidden]
        forced = [
            each.replace("by={}", f"by={by[twin]} force=yes") for twin, each in enumerate(attacks)
        ]
        return [self.each(lambda twin: f"hit {victim} {forced[twin]}")]

    def secret_effect(self):
        victim = self.random.choice(PARTY)
        if self.ruleset == "dice-pool":
            # Both stacks would go on to do harm that shows, so they are cured before time passes.
            hits = ("disease", "poison")
            return [
                *self.both(f"cure {victim} disease", f"cure {victim} poison"),
                self.each(
                    lambda twin: (
                        f"hit {victim} {hits[twin]} 3 secret=yes rolls 6,{twin + 1},1 vs 3,3"
                    )
                ),
                *self.both(f"hit {victim} acid 3"),
                self.each(lambda twin: f"cure {victim} {hits[twin]}"),
            ]
        return [self.each(lambda twin: SECRET_EFFECTS[self.ruleset][twin].format(victim))]
