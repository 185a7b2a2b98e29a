"""The command line that the players see, built from what they may see of its entry."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from afflict.engine.dice import show_roll, typed_part
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.kinds import Kind
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.presets import has_meaning, preset_verbs
from afflict.engine.language.words import quoted, split_list, split_pair, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.events.combat import TurnEnded
from afflict.events.entry import Entry
from afflict.events.event import About, Dice, Event, character_fields, names_in
from afflict.events.shared import Added, TimerFired
from afflict.events.wording import folded
from afflict.reading.concealed import ConcealedAt
from afflict.reading.shown_events import EventFilter, is_gm_setting

UNSEEN = "(unseen)"
_CUT = "…"
_IN_PASSING = (TurnEnded, TimerFired)
"""A command does not choose whose turn or timer runs out."""
_LONGEST_REMEMBERED = 200
_AMOUNT = re.compile(r"[-+0-9d]*[0-9]")


class _Word(NamedTuple):
    text: str
    option: str = ""
    names: tuple[tuple[str, str], ...] = ()
    """If it holds characters: each name or group, and how that is written."""


class _Line(NamedTuple):
    """A stored command, sorted into words by its grammar."""

    verb: str
    words: tuple[_Word, ...]
    has_rolls: bool = False
    label: str = ""
    """The name of the preset or own attack that its second word is, if it is one."""
    named: tuple[str, ...] | None = None
    """Whom it names, unless it has other words that may be withheld."""


def shown_command(
    ruleset: AnyRuleset, entry: Entry, shown: Sequence[Event], events: EventFilter
) -> str:
    """`shown` is what `events` has left of the entry's events."""
    if entry.events and not shown:
        return UNSEEN
    read = _read if len(entry.command) < _LONGEST_REMEMBERED else _read.__wrapped__
    verb, words, has_rolls, label, named = read(ruleset, entry.command)
    if named is not None and events.intact and all(map(events.concealed.shows_all_of, named)):
        return entry.command
    if label and not (_is_an_attack(ruleset, verb) and _is_seen_attack(label, shown, events)):
        words = words[0], _Word(_CUT)  # A preset's name gives much away: `add Innkeeper vampire`.
    visible = _visible_words(words, events) if words else []
    if visible is None:
        return UNSEEN
    if has_rolls and _CUT not in visible and (typed := _typed_rolls(shown)):
        visible += ["rolls", typed]
    return " ".join([verb, *visible])


def _is_an_attack(ruleset: AnyRuleset, verb: str) -> bool:
    return verb in ("hit", ruleset.attack, *ruleset.other_attacks)


def _is_seen_attack(label: str, shown: Sequence[Event], events: EventFilter) -> bool:
    """Whether a word names an attack on a sheet in sight, or on that of someone who has left."""
    concealed = events.concealed
    if label in concealed.branch.attacks:
        return True
    if concealed.undone or label in concealed.branch.presets:
        return False
    return any(getattr(event, "by", None) for event in shown[:1])


@lru_cache(maxsize=4096)
def _read(ruleset: AnyRuleset, command: str) -> _Line:
    verb, _, rest = command.partition(" ")
    if ruleset.missing and verb not in ruleset.language.commands:
        return _Line(verb, (_Word(_CUT),))  # Without its plug-in, its words cannot be told apart.
    grammar = ruleset.language.grammar(verb)
    if grammar.free_text:
        return _Line(verb, (_Word(rest),), named=())
    words, rolls = split_rolls(rest)
    if grammar.pairs is ruleset.settings:
        words = [word for word in words if not is_gm_setting(unquoted(word), ruleset.secrecy)]
    label = ""
    if grammar.command.verb in _preset_verbs(ruleset) and words[1:] and not split_pair(words[1]):
        label = _label(ruleset, grammar, folded(unquoted(words[1])))
    sorted_words = tuple(_sorted_words(grammar, words))
    named = tuple(name for word in sorted_words for name, _ in word.names)
    is_plain = not (rolls or label or grammar.pairs is ruleset.settings)
    return _Line(verb, sorted_words, bool(rolls), label, named if is_plain else None)


@lru_cache(maxsize=1024)
def _label(ruleset: AnyRuleset, grammar: Grammar, word: str) -> str:
    """A command's second word, unless that is an amount, a character or a word of the rules."""
    if _AMOUNT.fullmatch(word) or any(
        slot.kind.names_characters for slot in grammar.positional[1:2]
    ):
        return ""
    return "" if not ruleset.missing and has_meaning(grammar, word, ruleset.new_state()) else word


@cache
def _preset_verbs(ruleset: AnyRuleset) -> list[str]:
    return preset_verbs(ruleset.language)


def _sorted_words(grammar: Grammar, words: list[str]) -> Iterator[_Word]:
    slots = iter(grammar.positional)
    kind: Kind[Any] | None = None
    for word in words:
        pair = split_pair(word)
        if option := grammar.options.get(pair[0] if pair else word):
            named = pair and option.kind.names_characters
            yield _Word(word, f"{pair[0]}=", _names(pair[1])) if pair and named else _Word(word)
        elif pair and grammar.pairs:
            yield _Word(word)
        else:
            if not (kind and kind.spans_words and kind.continues(word)):
                slot = next(slots, None)
                kind = slot.kind if slot else None
            yield _Word(word, "", _names(word)) if kind and kind.names_characters else _Word(word)


def _names(word: str) -> tuple[tuple[str, str], ...]:
    """A name may come with a number, as in `John=17`."""
    return tuple((unquoted((split_pair(item) or (item,))[0]), item) for item in split_list(word))


def _visible_words(words: Sequence[_Word], events: EventFilter) -> list[str] | None:
    """The words that the command's own events bear out, or None if none of those is seen."""
    concealed, seen = events.concealed, list[Event]()
    any_hidden = any_secret = names_only = cut = False
    for index, (event, shown) in events.own.items():
        if event.gm_only or isinstance(event, _IN_PASSING):
            continue
        if shown is None and events.is_the_gms_rule(event):
            continue
        subject = concealed.of(event.who) if isinstance(event, About) else None
        if subject and subject.hidden:
            any_hidden = True
            continue
        if shown is not event and (others := events.concealed_others(event)):
            any_hidden = True
            # One name can be left out of a list, but not out of a deed that was theirs.
            cut |= any(isinstance(getattr(event, field), str) for field in others)
        if shown is not event and (events.is_secret(index) or events.is_idle_remedy(event)):
            any_secret = True
        elif subject:
            names_only |= shown is None or subject.secret
        if shown is not None and shown.rule != UNSEEN_CAUSE.id:
            seen.append(shown)
    if not seen and (any_hidden or any_secret or names_only):
        return None
    if any_secret:
        cut |= any(word.text == "secret=yes" for word in words)
    if cut or (any_hidden and not any(word.names for word in words)):
        return [_CUT]
    known = _named_in(seen) if any_hidden else None
    added = {quoted(event.who) for event in seen if isinstance(event, Added)} if names_only else ()
    visible = [
        _names_kept(word, concealed, known) if word.names else word.text
        for word in words
        if word.names or not names_only or word.text in added
    ]
    # A list of names can be shortened without a sign, as long as one of them is left.
    cut = len(visible) < len(words) or visible.count("") == sum(bool(w.names) for w in words) > 0
    return [*filter(None, visible), *([_CUT] if cut else [])]


def _names_kept(word: _Word, concealed: ConcealedAt, known: set[str] | None) -> str:
    """A word without its hidden names. Given those `known`, any other must be a group in sight."""
    if known is None:
        kept = [each for each in word.names if not concealed.hides(each[0])]
    else:
        groups = concealed.branch.groups
        kept = [each for each in word.names if each[0] in known or folded(each[0]) in groups]
    texts = (quoted(name) if concealed.of(name).secret else text for name, text in kept)
    return word.option + ",".join(texts) if kept else ""


def _named_in(events: Sequence[Event]) -> set[str]:
    fields = ((event, field) for event in events for field in character_fields(type(event)))
    return {name for event, field in fields for name in names_in(event, field)}


def _typed_rolls(shown: Sequence[Event]) -> str:
    """The dice that were typed, of the rolls that are shown."""
    dice = (getattr(event, "dice", None) for event in shown)
    rolls = [typed_part(each) for each in dice if isinstance(each, Dice)]
    while rolls and not rolls[-1]:
        rolls.pop()
    return "; ".join(map(show_roll, rolls))
