"""Help in writing a command: completion, and a form worked out from a verb's grammar."""

from itertools import islice

from afflict.completion import complete
from afflict.engine.grammar import Slot
from afflict.engine.kinds import NAME, YesNo
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState, Frozen
from afflict.help import examples
from afflict.web.desk import Desk

_MOST_CHOICES = 60


class Offer(Frozen):
    text: str
    """What replaces the line from the code point `start` on."""
    start: int
    hint: str


class Field(Frozen):
    name: str
    key: str | None
    """What goes before `=`, unless its place in the line says what it is."""
    hint: str
    required: bool
    switch: bool
    choices: list[str]


class Form(Frozen):
    verb: str
    fields: list[Field]
    examples: list[str]


def attack_verb(ruleset: AnyRuleset) -> str | None:
    """`hit`, or else the first of the ruleset's own commands that begins by naming someone."""
    language = ruleset.language
    if "hit" in language.commands:
        return "hit"
    for verb, command in language.commands.items():
        if not command.__module__.startswith("afflict.engine."):
            kinds = [slot.kind for slot in language.grammar(verb).positional[:1]]
            if any(getattr(kind, "item", kind) is NAME for kind in kinds):
                return verb
    return None


def completions(desk: Desk, line: str) -> list[Offer]:
    return [Offer(*each) for each in complete(desk.view, line)[:_MOST_CHOICES]]


def _field(slot: Slot, key: str | None, state: AnyState) -> Field:
    return Field(
        slot.field.replace("_", " ").strip(),
        key,
        slot.kind.label,
        slot.default is ...,
        key is not None and isinstance(slot.kind, YesNo),
        list(islice(slot.kind.choices(state), _MOST_CHOICES)),
    )


def form(desk: Desk, verb: str) -> Form:
    grammar, state = desk.view.ruleset.language.grammar(verb), desk.view.state()
    fields = [_field(slot, None, state) for slot in grammar.positional]
    fields += [_field(slot, key, state) for key, slot in grammar.options.items()]
    return Form(verb, fields, examples(desk.view.ruleset, verb))
