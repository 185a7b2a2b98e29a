"""A character's own attacks: after `set Ogre attack.club="blunt 5"`, `hit John club`.

As with a preset, the log keeps what was typed, and the attack is looked up when it is decided.
"""

from collections.abc import Sequence

from afflict.engine.language.command import Command
from afflict.engine.language.grammar import Grammar, Grammars
from afflict.engine.language.names import NAME
from afflict.engine.language.presets import (
    bare_places,
    fill_in,
    has_meaning,
    presets_for,
    whole_name,
    without,
)
from afflict.engine.language.refusals import Malformed, Refused, shortened, unknown
from afflict.engine.language.words import quoted, split_pair, split_words, unquoted
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import folded

PREFIX = "attack."


def attacks_of(character: Character) -> dict[str, str]:
    """By name, in the order given. A plug-in may use the key `attack` for something else."""
    attacks: object = character.attack
    rows = attacks.items() if isinstance(attacks, dict) else ()
    return {name: words for name, words in rows if isinstance(words, str)}


class OwnAttacks:
    """`verbs` are the commands that an attack may be. Any but the first is named in its words."""

    def __init__(self, grammars: Grammars, verbs: Sequence[str]) -> None:
        self._grammars, self._verbs = grammars, verbs

    def check(self, key: str, words: str, state: AnyState) -> None:
        """Refuse an attack that its command could not read."""
        try:
            if self._verbs[0] not in self._grammars.commands:
                raise Malformed("this ruleset has no attack command")
            grammar, stored = self._meaning(words, state)
            grammar.read(stored, state, filled=1)
        except Refused as error:
            raise type(error)(f"{shortened(key)}: {error}") from None

    def _meaning(self, words: str, state: AnyState) -> tuple[Grammar, list[str]]:
        verb, stored = self._verbs[0], split_words(words)
        if stored[0].lower() in self._verbs:
            verb = stored.pop(0).lower()
        if stored and (preset := presets_for(verb, state).get(folded(unquoted(stored[0])))):
            stored[:1] = split_words(preset)
        return self._grammars.grammar(verb), stored

    def read(
        self, verb: str, words: list[str], state: AnyState, *, short: bool
    ) -> tuple[Command, str] | None:
        """The command and its spelling, or None unless these words mean an own attack."""
        grammar = self._grammars.grammar(verb)
        places = bare_places(grammar, words, presets_for(verb, state))
        if not 0 < len(places) <= 2:
            return None
        options = {folded(pair[0]): pair[1] for pair in map(split_pair, words) if pair}
        actor = _actor(options.get("by"), state, short=short)
        attacks = attacks_of(actor) if actor else {}
        if actor and not attacks and len(places) == 1 < grammar.required:
            missing = f"{grammar.positional[1].kind.label} is missing"
            raise Malformed(f"{missing}, and {actor.name} has no own attack; write {grammar.usage}")
        if not actor or not attacks:
            return None
        if places[1:]:
            name = _named(grammar, words[places[1]], actor, state, short=short)
        else:
            name = (
                next(iter(attacks))
                if options.keys().isdisjoint(grammar.command.spelled_out_by)
                else ""
            )
        if name not in attacks:
            return None
        grammar, stored = self._meaning(attacks[name], state)
        rest = without(words, places)
        values, spelled = fill_in(grammar, words[places[0]], stored, rest, state, short)
        if "by" in grammar.options:
            values["by"] = actor.name
        spelled[1:1] = [quoted(name)] if places[1:] else []
        return grammar.command_of(values), " ".join([verb, *spelled])


def with_actor(grammar: Grammar, words: list[str], state: AnyState) -> list[str]:
    """As a short form, a hit made with an item is that of whoever's turn it is."""
    keys = {folded(pair[0]) for pair in map(split_pair, words) if pair}
    if not state.combat or "by" in keys or keys.isdisjoint(grammar.command.spelled_out_by):
        return words
    return [*words, f"by={quoted(state.combat.turn)}"] if "by" in grammar.options else words


def _actor(by: str | None, state: AnyState, *, short: bool) -> Character | None:
    if by:
        by = NAME.parse(NAME.spell_out(by, state) if short else by, state)
    actor: Character | None = state.characters.get(
        by or (state.combat.turn if state.combat else "")
    )
    return actor


def _named(grammar: Grammar, word: str, actor: Character, state: AnyState, *, short: bool) -> str:
    """The attack that a word names. It is refused if the command has no other use for it."""
    name = folded(unquoted(word))
    names = [*attacks_of(actor), *presets_for(grammar.command.verb, state)]
    if short:
        name = whole_name(grammar, name, names, state)
    if name in names or grammar.required <= 2 or has_meaning(grammar, name, state):
        return name
    refusal = unknown("attack", word, names, fixed=False)
    raise type(refusal)(f"{actor.name} has {refusal}")
