"""The command line that the players see, built from what they may see of its entry."""

from collections.abc import Iterator, Sequence
from typing import Any

from afflict.engine.dice import show_roll, typed_part
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.kinds import Kind
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.presets import has_meaning, preset_verbs
from afflict.engine.language.words import split_list, split_pair, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.events.combat import TurnEnded
from afflict.events.entry import Entry
from afflict.events.event import About, Dice, Event, character_fields, names_in
from afflict.events.shared import TimerFired
from afflict.events.wording import folded
from afflict.reading.concealed import ConcealedAt
from afflict.reading.shown_events import EventFilter, is_gm_setting

UNSEEN = "(unseen)"
_CUT = "…"
_IN_PASSING = (TurnEnded, TimerFired)


class CommandLines:
    def __init__(self, ruleset: AnyRuleset) -> None:
        self._ruleset = ruleset
        self._preset_verbs = preset_verbs(ruleset.language)
        self._attack_verbs = (ruleset.attack, *ruleset.other_attacks)
        self._own_words: dict[tuple[str, str], bool] = {}

    def shown(self, entry: Entry, shown: Sequence[Event], events: EventFilter) -> str:
        """`shown` is what is left of the entry's events."""
        verb, _, rest = entry.command.partition(" ")
        if entry.events and not shown:
            return UNSEEN
        if verb not in self._ruleset.language.commands and self._ruleset.missing:
            return f"{verb} {_CUT}"  # Its plug-in is missing, so its words cannot be told apart.
        grammar = self._ruleset.language.grammar(verb)
        if grammar.free_text:
            return entry.command
        words, rolls = split_rolls(rest)
        if self._names_a_preset(grammar, words, events.concealed):
            words = [words[0], _CUT]
        if grammar.pairs is self._ruleset.settings:
            secrecy = self._ruleset.secrecy
            words = [word for word in words if not is_gm_setting(unquoted(word), secrecy)]
        elif words:
            visible = self._visible_words(grammar, words, entry, events)
            if visible is None:
                return UNSEEN
            words = visible
        if rolls and _CUT not in words and (typed := _typed_rolls(shown)):
            words += ["rolls", typed]
        return " ".join([verb, *words])

    def _names_a_preset(self, grammar: Grammar, words: list[str], concealed: ConcealedAt) -> bool:
        """The name alone gives much away, as in `add Innkeeper vampire`."""
        verb = grammar.command.verb
        if verb not in self._preset_verbs or len(words) < 2 or split_pair(words[1]):
            return False
        key = verb, folded(unquoted(words[1]))
        if verb in self._attack_verbs and key[1] in concealed.branch.attacks:
            return False
        if key not in self._own_words:
            ruleset = self._ruleset
            own = not ruleset.missing and has_meaning(grammar, key[1], ruleset.new_state())
            self._own_words[key] = own
        return not self._own_words[key]

    def _visible_words(
        self,
        grammar: Grammar,
        words: list[str],
        entry: Entry,
        events: EventFilter,
    ) -> list[str] | None:
        """The words that the command's own events bear out, or None if none of those is seen."""
        concealed, seen = events.concealed, set[str]()
        any_seen = any_hidden = any_secret = names_only = cut = False
        for index, event in _own_events(entry):
            shown = events.show(index, event)
            subject = concealed.of(event.who) if isinstance(event, About) else None
            if subject and subject.hidden:
                any_hidden = True
                continue
            others = events.concealed_others(event)
            any_hidden |= bool(others)
            cut |= any(_is_actor(event, each) for each in others)
            if events.is_secret(index):
                any_secret = True
            else:
                names_only |= shown is None or bool(subject and subject.secret)
            if shown is not None and shown.rule != UNSEEN_CAUSE.id:
                any_seen = True
                seen.update(_named_in(shown))
        if not any_seen and (any_hidden or any_secret or names_only):
            return None
        kinds = list(_kinds(grammar, words))
        if cut or (any_secret and "secret=yes" in words) or (any_hidden and not any(kinds)):
            return [_CUT]
        visible, shortened = [], False
        for word, holds_names in zip(words, kinds, strict=True):
            if not holds_names:
                shortened |= names_only
                visible += [] if names_only else [word]
            elif kept := self._names_kept(grammar, word, concealed, seen if any_hidden else None):
                visible.append(kept)
        return [*visible, _CUT] if shortened else visible

    def _names_kept(
        self, grammar: Grammar, word: str, concealed: ConcealedAt, seen: set[str] | None
    ) -> str:
        """A word without its hidden names. Given `seen`, any other must be a group in sight."""
        pair = split_pair(word)
        option = f"{pair[0]}=" if pair and pair[0] in grammar.options else ""

        def is_kept(item: str) -> bool:
            name = unquoted((split_pair(item) or (item,))[0])
            if seen is None:
                return not concealed.hides(name)
            return name in seen or folded(name) in concealed.branch.groups

        kept = list(filter(is_kept, split_list(word.removeprefix(option))))
        return option + ",".join(kept) if kept else ""


def _own_events(entry: Entry) -> Iterator[tuple[int, Event]]:
    """Those that the command itself caused. It did not choose whose turn or timer ran out."""
    for index, event in enumerate(entry.events):
        if event.cause is None and not (event.gm_only or isinstance(event, _IN_PASSING)):
            yield index, event


def _named_in(event: Event) -> Iterator[str]:
    for field in character_fields(type(event)):
        yield from names_in(event, field)


def _is_actor(event: Event, field: str) -> bool:
    """Whether a field holds one name, and is no list from which a name can be left out."""
    return isinstance(getattr(event, field), str)


def _kinds(grammar: Grammar, words: list[str]) -> Iterator[bool]:
    """For each word, whether it holds characters' names."""
    slots = iter(grammar.positional)
    kind: Kind[Any] | None = None
    for word in words:
        pair = split_pair(word)
        if option := grammar.options.get(pair[0] if pair else word):
            yield bool(pair) and option.kind.names_characters
        elif word == _CUT or (pair and grammar.pairs):
            yield False
        else:
            if not (kind and kind.spans_words and kind.continues(word)):
                slot = next(slots, None)
                kind = slot and slot.kind
            yield bool(kind and kind.names_characters)


def _typed_rolls(shown: Sequence[Event]) -> str:
    """The dice that were typed, of the rolls that are shown."""
    rolls = [
        typed_part(dice)
        for event in shown
        if isinstance(dice := getattr(event, "dice", None), Dice)
    ]
    while rolls and not rolls[-1]:
        rolls.pop()
    return "; ".join(map(show_roll, rolls))
