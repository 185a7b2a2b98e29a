"""Random commands for the built-in rulesets. Most are allowed, and the rest are refused."""

import re
from random import Random

from afflict import RollRequest
from afflict.engine.language.words import quoted
from afflict.events.event import AnyState

# A template has a weight, `{placeholders}`, `[optional parts]` and `(one|of|these)`.
_SHARED = {
    "set {who} {trait} [{trait}]": 4,
    "remove {who}": 1,
    "drop {owner} {item}": 1,
    "rule {setting} [{setting}]": 2,
    "dice (manual|auto|auto|auto)": 1,
    "seed {many}": 0.2,
    'note (the bridge is out|"ruling #3"|rolls 6 vs 1|a=b, c|{new} said so)': 1,
    "(say|whisper Ann|whisper Ann) (the bridge is out|a=b, c|{new} said so)": 1,
    "rename {who} {new}": 1,
    "(bench|unbench|unbench) {who}": 1.5,
    "set {group} (group=party|group=none|secret=yes|secret=no)": 1,
    "set party {trait}": 0.5,
    "mark {who} (prone|blessed) [(for={time}|until=start:{who}|until=end:{who})]": 2,
    "unmark {who} (prone|blessed)": 2,
    "clock (08:00|23:59|day 12 08:00)": 0.5,
    "remind (torch|torch|tide) (in={time}|at=dawn) [every=1d]": 1,
    "unremind torch": 2,
    "seat (Ann {group}|Ann {who}|Bo {who})": 2,
    "unseat Ann": 1,
    "reveal {who}": 1,
    "seal": 0.7,
    "stir pumpkin": 1,
    "undo": 3,
    "redo": 1,
}
_IN_COMBAT = {
    "next [{few}]": 25,
    "next up": 4,
    "order {group}": 1,
    "join {who}={dice}": 1,
    "end": 2,
    "join {who} [after={who}]": 3,
    "leave {who}": 2,
    "delay {who} after={who}": 5,
    "wait {time}": 0.3,
}
_OUT_OF_COMBAT = {
    "combat {group}": 6,
    "wait {time} [stop=yes]": 12,
    "wait (until dawn|1d4 hours|3 rounds)": 2,
    "combat {who}={dice} {who}={dice}": 1,
    "(next|end)": 0.3,
}

_TEMPLATES: dict[str, dict[str, float]] = {
    "dice-pool": {
        "add {new} hp={many} defense={small} [at={place}] [{trait}] [count={few}]": 5,
        "hit {group} {effect} {dice} [by={who}] [force=yes] [secret=yes]": 14,
        "hit {who} (pierce|slash|poison) {dice} {effect} {dice}": 3,
        "hit {group} freezing {dice} skill={few} [by={who}]": 4,
        "hit {owner} acid {dice} on=({item}|none)": 1,
        "give {who} {gift} [flammable] [flammable] [acidproof] [magical]": 6,
        "move {who} {place}": 3,
        "near {group}": 2,
        "apart {who}": 1,
        "heal {who} ({many}|{many}|2d4+2)": 6,
        "damage {who} {small}": 2,
        "cure {who} (poison|disease) [stack={few}]": 2,
        "(wash|warm) {who}": 2,
        "extinguish {who} [by={who}] [force=yes]": 2,
    },
    "lur-asko": {
        "add {new} injury_factor={dice} int={dice} coins=500 [{trait}] [{trait}] [count={few}]": 5,
        "hit {group} {poison} [by={who}] [damage={small}] [halved] [force=yes]": 8,
        "hit {group} [{poison}] by={owner} with={item} [damage={small}] [force=yes]": 5,
        "dose {group} {poison} [secret=yes]": 6,
        "hand {owner} {item} to={who}": 1,
        "resist {who} (0|25|50|200)% [type={type}] [for={time}] [name=(elixir|curse)]": 3,
        "unresist {who} [(elixir|curse)]": 3,
        "treat {who} ({type}|{poison})": 4,
        "give {who} {gift} kind=(melee|melee|thrown|arrow|bolt|ranged)": 4,
        "give {who} {gift} kind=melee (blunt|competent=no)": 0.5,
        "buy {who} {type} [{few}]": 6,
        "coat {owner} {item} ({type}|{type}{dice}|A5/B5) [modifier=(-15|-5|9)] [force=yes]": 9,
        "clean {owner} {item}": 1,
        "kill {who} cause=air": 1,
        "kill {who}": 1,
        "revive {who}": 3,
    },
    "d20": {
        "add {new} hp=({many}|4d8+2) [{trait}] [{trait}] [count={few}]": 5,
        "(expose|expose|hit) {group} {affliction} [dc=25] [advantage] [save=no] [secret=yes]": 18,
        "ongoing {group} {few}d6 (fire|acid) [save=con dc=12] [for={time}]": 4,
        "damage {group} ({small}|2d6) [(fire|psychic)]": 4,
        "heal {group} ({many}|2d4+2)": 6,
        "cure {who} {affliction}": 5,
        "wake {who}": 3,
        "rest {group} [days={few}]": 3,
        "kill {who}": 1,
        "revive {who}": 3,
    },
}

_WORDS = {
    "new": '(John|Mira|Wolf|D\'Arcy|Zoë|"Old Troll"|Ива|影|Jean-Luc|"none"|"a, b")',
    "gift": '(cloak|dagger|"long bow"|épée)',
    "few": "(1|2|3|4)",
    "small": "(0|1|2|3|5)",
    "dice": "(1|2|3|4|5|6|8|13)",
    "many": "(0|1|7|20|40|90)",
    "time": "(1s|5s|6s|7s|30s|1m|90s|30m|1h30m|12h|1d|3 days)",
    "place": "(0|0.5|1|-1|1.001),(0|0|1)[,0.5]",
    "effect": "(poison|poison|acid|disease|burning|burning|electricity|blunt|force)",
    "type": "(A|A|B|C)",
    "poison": "({type}{many}|A{many}/B{many}|A{dice}/C{many})",
}
_RULESET_WORDS = {
    "dice-pool": {
        "trait": "(hp={many}|max_hp={many}|defense={small}|defense.{effect}={small}|hidden=yes"
        "|hidden=no|at={place}|at=none|actions.combat={small}|actions.defensive={small})",
        "setting": "(round_length={few}s|round_length=10s|die_sides=(2|6|20|300)|reach={small}"
        "|ties=(attacker|defender)|acid_rounds={few}|burn_rounds={few}|fire_damage={few}"
        "|fire_ignites=(yes|no)|disease_interval=(12h|1d)|disease_loss={few}"
        "|lost_actions=(none|combat,passive)|initiative_penalty={small})",
    },
    "lur-asko": {
        "trait": "(injury_factor={dice}|species=(dryad|viper|none)|organic=(yes|no)|venomous=yes"
        "|edible=(yes|difficult|no)|breath=({time}|none)|proficient=yes|coat_bonus={small}"
        "|coat_amount={dice}|containers.{type}={small}|points.{type}={many}|hidden=(yes|no))",
        "setting": "(round_length={few}s|half_life.{type}={time}|cap={dice}|own_venom={many}%"
        "|species.viper={many}%|statuses.{type}.{few}=(weakened|breathless|paralyzed|none)"
        "|spoils_at.{type}={few}|price={many}|coat_die=(4|20)|coating_lasts={time}"
        "|keep_margin={small}|mishap_margin={few}|mishap_points={many})",
    },
    "d20": {
        "trait": "(max_hp={many}|save.con=(-3|0|9)|exhaustion={small}|resist=(poison|fire|none)"
        "|vulnerable=fire|immune=(poisoned|acid|none)|advantage=poison|hidden=(yes|no))",
        "setting": "round_length=({few}|10)s",
        "affliction": "(assassins-blood|burnt-othur-fumes|crawler-mucus|essence-of-ether|torpor"
        "|midnight-tears|pale-tincture|spiders-sting|sewer-plague|cackle-fever|burning|dehydration)",
    },
}

RULESETS = tuple(_TEMPLATES)
_CHOICE = re.compile(r"\(([^()]*)\)")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LARGEST_CAST = 8


class Commands:
    def __init__(self, ruleset: str, random: Random) -> None:
        self._ruleset = ruleset
        self._random = random
        self._last = ""
        self._words = _WORDS | _RULESET_WORDS[ruleset]
        # Each game leans its own way, which reaches corners that an even mix would not.
        self._weights = {
            in_combat: {
                template: weight * random.choice((0.3, 1, 1, 3))
                for template, weight in (_SHARED | timing | _TEMPLATES[ruleset]).items()
            }
            for in_combat, timing in ((True, _IN_COMBAT), (False, _OUT_OF_COMBAT))
        }

    def opening(self) -> list[str]:
        first = self._expand(f"ruleset {self._ruleset} [{{setting}}]", {})
        return [first, f"seed {self._random.getrandbits(32)}"]

    def line(self, state: AnyState) -> str:
        random, cast = self._random, list(state.characters)
        weights = self._weights[state.combat is not None]
        (template,) = random.choices(list(weights), list(weights.values()))
        if self._last in ("undo", "redo") and random.random() < 0.6:
            template = random.choice(("undo", "redo"))
        elif len(cast) < 2:
            template = next(iter(_TEMPLATES[self._ruleset]))
        elif len(cast) > _LARGEST_CAST and template.startswith("add"):
            template = "remove {who}"
        self._last = template
        names = [quoted(name) for name in cast] or ["Nobody"]
        carried = [
            (who.name, item.name)
            for who in state.characters.values()
            for item in getattr(who, "items", {}).values()
        ]
        owner, item = random.choice(carried or [("Nobody", "nothing")])
        group = random.sample(names, random.randint(1, min(len(names), 4)))
        choices = {"who": names, "group": [",".join(group)]}
        return self._expand(template, choices | {"owner": [quoted(owner)], "item": [quoted(item)]})

    def throw(self, roll: RollRequest) -> str:
        """Dice that fit a roll, as they would be typed."""
        random = self._random
        if roll.results and random.random() < 0.2:
            return f"={random.randint(*roll.results)}"
        pools = (
            ",".join(str(random.randint(1, roll.sides)) for _ in range(size)) or "none"
            for size in roll.pools
        )
        return " vs ".join(pool if random.random() < 0.8 else "auto" for pool in pools)

    def _expand(self, text: str, choices: dict[str, list[str]]) -> str:
        random = self._random
        text = _OPTIONAL.sub(lambda part: part[1] if random.random() < 0.3 else "", text)
        while "(" in text:
            text = _CHOICE.sub(lambda part: random.choice(part[1].split("|")), text)

        def fill(part: re.Match[str]) -> str:
            if part[1] in choices:
                return random.choice(choices[part[1]])
            return self._expand(self._words[part[1]], choices)

        return " ".join(_PLACEHOLDER.sub(fill, text).split())
