"""Random scripts for any ruleset, from its grammar and its examples."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple

from msgspec import structs

from afflict.campaign import Campaign
from afflict.engine.language.durations import Duration
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.keys import Keys
from afflict.engine.language.kinds import Kind, Number
from afflict.engine.language.names import ListOf
from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import Refused
from afflict.engine.language.times import DurationOrUntil
from afflict.engine.language.words import quoted, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import Seat, look_up
from afflict.events.wording import folded
from afflict.help import examples

CAST = ("Ann", "O'Hara", "Old Zoë", "Wraith")
SECRET, HIDDEN = CAST[-2:]

_UNPLAYED = ("ruleset", "seed", "dice")
"""Commands that a script gives only as it opens, or never."""
_WEIGHTS = {"wait": 5.0, "next": 4.0, "combat": 1.0, "end": 1.0, "set": 1.0, "undo": 1.0}
_SHARED_WEIGHT = 0.35
_OWN_WEIGHT = 2.5
_WANTED_WEIGHT = 10.0
_ATTEMPTS = 20
_MOST_TRIES = 4
_GROUP, _BATCH = "party", "Rat"
_STRANGER = "Stranger"
_STRANGERS = tuple(f"{_STRANGER}{number}" for number in range(40))
_WORD = re.compile(r'"[^"]*"|[^\s,=:"]+')


@contextmanager
def showing(script: list[str]) -> Iterator[None]:
    """Put the script on any failure, for the author to play."""
    try:
        yield
    except Exception as error:
        error.add_note("\n".join(["The script:", *script]))
        raise


def read_example(ruleset: AnyRuleset, line: str, cast: Sequence[str] = _STRANGERS) -> Parsed:
    """An example, where every name that it might hold stands for one of the cast."""
    words = dict.fromkeys(folded(unquoted(word)) for word in _WORD.findall(line))
    state = structs.replace(
        ruleset.new_state(),
        names={word: cast[place % len(cast)] for place, word in enumerate(words)},
        characters={name: ruleset.character_type(name=name) for name in cast},
        seats={word: Seat(word, []) for word in words},
    )
    return ruleset.language.parse(line, state)


class Scripts(NamedTuple):
    scripts: list[list[str]]
    unplayed: set[str]
    """The commands that none of them has had accepted."""


@cache
def random_scripts(ruleset: AnyRuleset, count: int, length: int) -> Scripts:
    """`count` scripts, and a few more if that is what it takes to play every command."""
    scripts, unplayed = [], ruleset.language.commands.keys() - _UNPLAYED
    for seed in range(count * _MOST_TRIES):
        if seed >= count and not unplayed:
            break
        script, verbs = _random_script(ruleset, seed, length, unplayed if seed >= count else set())
        if seed < count or verbs & unplayed:
            scripts.append(script)
        unplayed -= verbs
    return Scripts(scripts, unplayed)


def _random_script(
    ruleset: AnyRuleset, seed: int, length: int, wanted: set[str]
) -> tuple[list[str], set[str]]:
    """Lines written with an eye on the state, and the verbs of those that were accepted."""
    script = [f"ruleset {ruleset.name}"]
    with showing(script), Campaign.create(script[0]) as campaign, campaign.batch():
        writer = _Writer(ruleset, Random(seed), wanted)
        for line in (f"seed {seed}", *map(writer.addition, CAST)):
            script.append(line)
            campaign.submit(line)
        while len(script) < length:
            _play_one(campaign, writer, script)
        return script, {entry.command.split()[0] for entry in campaign.entries()}


def _play_one(campaign: Campaign, writer: "_Writer", script: list[str]) -> None:
    """Try one verb until a line is accepted. Of the refused lines, only the first is kept."""
    verb = writer.verb(campaign.view().state())
    for attempt in range(_ATTEMPTS):
        script.append(writer.line(verb, campaign.view().state()))
        try:
            campaign.submit(script[-1])
            return
        except Refused:
            if attempt:
                script.pop()


class _Writer:
    def __init__(self, ruleset: AnyRuleset, random: Random, wanted: set[str]) -> None:
        self._ruleset, self._random = ruleset, random
        commands = ruleset.language.commands
        self._weights = {
            verb: _WEIGHTS.get(verb, _SHARED_WEIGHT) if _is_shared(command) else _OWN_WEIGHT
            for verb, command in commands.items()
            if verb not in _UNPLAYED
        } | dict.fromkeys(sorted(wanted), _WANTED_WEIGHT)
        self._seen: dict[Kind[Any], list[str]] = defaultdict(list)
        for verb in self._weights:
            for line in examples(ruleset, verb):
                self._learn(ruleset.language.grammar(verb), line)

    def _learn(self, grammar: Grammar, line: str) -> None:
        """Keep an example's values, which are all that is known of a kind of the ruleset's own."""
        command = read_example(self._ruleset, line).command
        for field, kind, default in (*grammar.positional, *grammar.options.values()):
            if (value := getattr(command, field)) != default:
                self._seen[kind].append(kind.spelling(value))
        if keys := grammar.pairs:
            for key, value in getattr(command, grammar.pairs_field).items():
                self._seen[keys.kind(key)].append(keys.show_value(key, value))

    def addition(self, name: str, count: int | None = None) -> str:
        ruleset = self._ruleset
        lines, traits = examples(ruleset, "add"), dict[str, object]()
        for line in self._random.sample(lines, self._random.randint(1, len(lines))):
            command: Any = read_example(ruleset, line).command
            traits |= command.traits
        traits |= {"hidden": name == HIDDEN, "secret": name == SECRET}
        if "group" in ruleset.traits.shared and name in CAST[:2]:
            traits["group"] = (_GROUP,)
        return ruleset.language.write(
            structs.replace(command, name=name, traits=traits, count=count)
        )

    def verb(self, state: AnyState) -> str:
        (verb,) = self._random.choices([*self._weights], [*self._weights.values()])
        if verb in ("wait", "next") and self._random.random() < 0.9:
            return "next" if state.combat else "wait"
        return verb

    def line(self, verb: str, state: AnyState) -> str:
        random, ruleset = self._random, self._ruleset
        if verb == "add" or not state.characters:
            absent = [name for name in CAST if name not in state.characters]
            return self.addition(random.choice(absent)) if absent else self.addition(_BATCH, 2)
        if verb == ruleset.attack and (own := self._own_attacks(state)) and random.random() < 0.3:
            return random.choice(own)
        # A reminder that came round too often would make a flood of every wait.
        from_examples = {"wait": 0.1, "remind": 1.0}.get(verb, 0.5)
        if (lines := examples(ruleset, verb)) and random.random() < from_examples:
            cast = random.sample([*state.characters], len(state.characters))
            with suppress(Refused):
                return read_example(ruleset, random.choice(lines), cast).text
        return " ".join(self._words(ruleset.language.grammar(verb), state))

    def _own_attacks(self, state: AnyState) -> list[str]:
        target = quoted(self._random.choice([*state.characters]))
        return [
            f"hit {target} {quoted(name)} by={quoted(who.name)}"
            for who in state.characters.values()
            for name in attacks_of(who)
        ]

    def _words(self, grammar: Grammar, state: AnyState) -> Iterator[str]:
        random = self._random
        yield grammar.command.verb
        for slot in grammar.positional[: random.randint(grammar.required, len(grammar.positional))]:
            yield self._value(slot.kind, state)
        for key, slot in grammar.options.items():
            if random.random() < 0.3:
                yield f"{key}={self._value(slot.kind, state)}"
        if grammar.pairs:
            yield self._pair(grammar.pairs, state)

    def _pair(self, keys: Keys, state: AnyState) -> str:
        key = self._random.choice([key for key in keys.choices(state) if not key.endswith(".")])
        kind = keys.kind(key)
        book = look_up(self._ruleset.settings_type(), key) if keys.what == "setting" else None
        if isinstance(kind, Duration) and isinstance(book, int):
            # A period far shorter than the book's would make a flood of every wait.
            return keys.show_pair(key, book * self._random.choice((1, 2, 3, 4)) // 2)
        return f"{quoted(key)}={self._value(kind, state)}"

    def _value(self, kind: Kind[Any], state: AnyState) -> str:
        random = self._random
        if isinstance(kind, Duration | DurationOrUntil):
            cast = state.characters.values()
            spans = [each.due_ms - state.time_ms for who in cast for each in who.timers.values()]
            span = min(spans) if spans else state.settings.round_length
            return kind.show(span * random.choice((1, 2, 2, 3, 7, 12)) // 2)
        if isinstance(kind, ListOf):
            if kind.names_characters and random.random() < 0.15:
                return _GROUP
            items = (self._value(kind.item, state) for _ in range(random.randint(1, 3)))
            return ",".join(dict.fromkeys(items))
        words = [*kind.choices(state), *(w for w in self._seen[kind] if _STRANGER not in w)]
        if isinstance(kind, Number):
            low = max(kind.low, min(-3, kind.high))
            words += [kind.show(random.randint(low, min(kind.high, low + 8))) for _ in range(3)]
        return random.choice(words or ["thing"])


def _is_shared(command: type) -> bool:
    return command.__module__.startswith("afflict.engine.")
