"""Mistakes in the way a ruleset is put together, found before any command is played."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_args

import msgspec

from afflict.engine.language.command import Command
from afflict.engine.language.keys import FILE_KEY
from afflict.engine.rule import Rule, TimerKind
from afflict.engine.ruleset import SHARED_PARTS, AnyRuleset, BaseSettings, Ruleset
from afflict.events.event import Event
from afflict.events.state import Character


def flaws_of(ruleset: AnyRuleset) -> list[str]:
    """What is wrong, in words for the author. Each stage needs those before it to pass."""
    for stage in (_undeclared, _clashes, _unreadable, _unstorable, _unknown_keys):
        try:
            if flaws := list(stage(ruleset)):
                return flaws
        except (AttributeError, NameError, TypeError, msgspec.ValidationError) as error:
            return [str(error)]
    return []


def _undeclared(ruleset: AnyRuleset) -> Iterator[str]:
    if not isinstance(getattr(ruleset, "name", None), str):
        yield "it has no name"
    for attribute, base in (("character_type", Character), ("settings_type", BaseSettings)):
        struct = getattr(ruleset, attribute, None)
        if not (isinstance(struct, type) and issubclass(struct, base)):
            yield f"its {attribute} must be a subclass of {base.__name__}"
            continue
        for field in msgspec.structs.fields(struct):
            if field.required:
                yield f"{struct.__name__}.{field.name} needs a default"


def _clashes(ruleset: AnyRuleset) -> Iterator[str]:
    events = list(ruleset.subclasses(Event))
    for event in events:
        if not isinstance(_tag(event), str) and not event.__subclasses__():
            name = event.__name__
            yield f'the event {name} needs a tag: class {name}(…, tag="{name.lower()}")'
    yield from _shared("events", "tag", filter(_tag, events), _tag)
    # A ruleset's own command takes the place of a shared one, so no new verb breaks a plug-in.
    shared = {module.__name__ for module in SHARED_PARTS}
    own = (each for each in ruleset.subclasses(Command) if each.__module__ not in shared)
    yield from _shared("commands", "verb", own, lambda each: each.verb)
    values = list(ruleset.definitions())
    rules = (each for each in values if isinstance(each, Rule))
    yield from _shared("rules", "id", rules, lambda each: each.id)
    timers = (each for each in values if isinstance(each, TimerKind))
    yield from _shared("timers", "name", timers, lambda each: each.name)
    if "expect" in ruleset.language.commands:
        yield 'the verb "expect" belongs to the engine'


def _tag(event: type[Event]) -> object:
    return event.__struct_config__.tag


def _shared(
    what: str, field: str, things: Iterable[Any], key: Callable[[Any], object]
) -> Iterator[str]:
    first: dict[object, Any] = {}
    for thing in dict.fromkeys(things):
        if (other := first.setdefault(key(thing), thing)) is not thing:
            both = f" ({_path(other)} and {_path(thing)})" if isinstance(thing, type) else ""
            yield f'two {what} have the {field} "{key(thing)}"{both}'


def _path(class_: type) -> str:
    return f"{class_.__module__}.{class_.__name__}"


def _unreadable(ruleset: AnyRuleset) -> Iterator[str]:
    """Build what is otherwise built on first use, since each part raises what is wrong with it."""
    for verb in ruleset.language.commands:
        ruleset.language.grammar(verb)
    ruleset.entry_decoder  # noqa: B018
    ruleset.unpack_state(ruleset.pack_state(ruleset.new_state()))
    for field in ruleset.settings_type.__struct_fields__:
        if field not in ruleset.settings:
            name = f"{ruleset.settings_type.__name__}.{field}"
            yield f"{name} is not annotated with a kind, so no log would record it"


def _unstorable(ruleset: AnyRuleset) -> Iterator[str]:
    """The log gives a trait or a setting back as a plain value, so a struct would be lost."""
    typed = (ruleset.character_type, ruleset.traits), (ruleset.settings_type, ruleset.settings)
    for struct, keys in typed:
        for field in msgspec.structs.fields(struct):
            if field.name in keys and _holds_struct(field.type):
                yield (
                    f"{struct.__name__}.{field.name} must hold a number, text or a tuple of "
                    "those; for dice, use Annotated[str, DICE_TEXT]"
                )


def _holds_struct(hint: object) -> bool:
    is_struct = isinstance(hint, type) and issubclass(hint, msgspec.Struct)
    return is_struct or any(map(_holds_struct, get_args(hint)))


def _unknown_keys(ruleset: AnyRuleset) -> Iterator[str]:
    if FILE_KEY in ruleset.settings:
        yield f'the setting "{FILE_KEY}" belongs to the engine'
    if ruleset.attack not in (Ruleset.attack, *ruleset.language.commands):
        yield f'the attack "{ruleset.attack}" is not one of its commands'
    for key in ruleset.required_traits:
        if key not in ruleset.traits:
            yield f'the required trait "{key}" is not a field that is annotated with a kind'
    for rule in ruleset.rules.values():
        for key in rule.settings:
            if key not in ruleset.settings:
                yield f'the rule "{rule.id}" reads "{key}", which is not a setting'
