"""Help in writing a command: completion, and a form worked out from a verb's grammar."""

from itertools import islice

from afflict.completion import complete
from afflict.engine.language.grammar import Slot
from afflict.engine.language.kinds import NAME, YesNo
from afflict.engine.language.presets import presets_for
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState, Frozen
from afflict.help import examples, summary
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
    switch: bool | None
    """For a yes-or-no option: its default."""
    names: bool
    """Whether it takes characters."""
    spaces: bool
    """Whether a value may hold spaces without quotes."""
    choices: list[str]


class Form(Frozen):
    verb: str
    summary: str
    fields: list[Field]
    presets: dict[str, str]
    """The words that each name stands for. The players' view has none."""
    examples: list[str]


def form_verbs(ruleset: AnyRuleset) -> list[str]:
    """The ruleset's attack, or else each of its own commands whose fields are fixed."""
    language = ruleset.language
    if ruleset.attack in language.commands:
        return [ruleset.attack]
    return sorted(
        verb
        for verb, command in language.commands.items()
        if not command.__module__.startswith("afflict.engine.") and not language.grammar(verb).pairs
    )


def completions(desk: Desk, line: str) -> list[Offer]:
    return [Offer(*each) for each in complete(desk.view, line)[:_MOST_CHOICES]]


def _field(slot: Slot, key: str | None, state: AnyState, *, free_text: bool = False) -> Field:
    return Field(
        slot.field.replace("_", " ").strip(),
        key,
        slot.kind.label,
        slot.default is ...,
        bool(slot.default) if key is not None and isinstance(slot.kind, YesNo) else None,
        getattr(slot.kind, "item", slot.kind) is NAME,
        free_text or slot.kind.spans_words,
        list(islice(slot.kind.choices(state), _MOST_CHOICES)),
    )


def form(desk: Desk, verb: str) -> Form:
    ruleset, state = desk.view.ruleset, desk.view.state()
    grammar = ruleset.language.grammar(verb)
    fields = [_field(slot, None, state, free_text=grammar.free_text) for slot in grammar.positional]
    fields += [_field(slot, key, state) for key, slot in grammar.options.items()]
    return Form(
        verb, summary(ruleset, verb), fields, presets_for(verb, state), examples(ruleset, verb)
    )
