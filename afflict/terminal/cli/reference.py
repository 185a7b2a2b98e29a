"""The manual's reference page, written from the code's own help as Markdown."""

import textwrap
from collections.abc import Iterable, Iterator

import click

from afflict.engine.language import limits
from afflict.engine.language.definitions import Defined
from afflict.engine.ruleset import AnyRuleset
from afflict.events.wording import YEAR_MS
from afflict.help import description, key_notes
from afflict.house_rules import rules_of
from afflict.house_rules.files import MOST_FILE_BYTES
from afflict.script import MOST_LOADED_BYTES

_OPENING = """\
# Reference

`afflict help --reference` prints this page from the program itself. For examples, ask for one
command, as in `afflict help lur-asko coat` or `afflict amend --help`. You give traits to `add` and
`set`, and settings to `rule`. Each setting is shown with its default value."""

_LIMITS = (
    ("Dice in a pool", limits.POOL_DICE),
    ("Sides on a die", limits.DIE_SIDES),
    ("Characters in play", limits.CHARACTERS),
    ("Hit points, and most other counts", limits.POINTS),
    ("Events from one command", limits.EVENTS_PER_COMMAND),
    ("Dice from one command", limits.DICE_PER_COMMAND),
    ("Neighbours that one command's arcs and fires examine", limits.NEIGHBOURS_PER_COMMAND),
    ("Letters in a name", limits.NAME_LETTERS),
    ("Letters in a note", limits.NOTE_LETTERS),
    ("Accents on one letter", limits.ACCENTS_ON_A_LETTER),
    ("Words in a line", limits.LINE_WORDS),
    ("Bytes in a line", limits.LINE_BYTES),
    ("Bytes in a rule file", MOST_FILE_BYTES),
    ("Bytes in a file for `load`", MOST_LOADED_BYTES),
    ("Years on the clock", limits.CLOCK_MS // YEAR_MS),
)


def reference(rulesets: Iterable[AnyRuleset], program: click.Group) -> str:
    """What all the rulesets share is told once, and then what each adds."""
    parts = {
        ruleset.name: {
            "Commands": list(_commands(ruleset)),
            "Traits": list(_traits(ruleset)),
            "Settings": list(_settings(ruleset)),
        }
        for ruleset in rulesets
    }
    first, *others = parts.values()
    shared = {
        title: [item for item in items if all(item in other[title] for other in others)]
        for title, items in first.items()
    }
    blocks = [_OPENING, "## Every ruleset", *_lists(shared)]
    for name, lists in parts.items():
        own = {title: [i for i in lists[title] if i not in shared[title]] for title in lists}
        blocks += [f"## {name}", *_lists(own)]
    blocks += ["## The command line", "\n".join(_subcommands(program))]
    blocks += ["## Limits", "Input past a limit is refused whole.", "\n".join(_limits())]
    return "\n\n".join(blocks) + "\n"


def _lists(lists: dict[str, list[str]]) -> Iterator[str]:
    for title, items in lists.items():
        yield f"### {title}"
        yield "\n".join(items)


def _item(terms: Iterable[str], text: str) -> str:
    return f"- {', '.join(f'`{term}`' for term in terms)}: {text}"


def _commands(ruleset: AnyRuleset) -> Iterator[str]:
    for verb in sorted(ruleset.language.commands):
        yield _item([ruleset.language.grammar(verb).usage], description(ruleset, verb))


def _traits(ruleset: AnyRuleset) -> Iterator[str]:
    for usage, note in key_notes(ruleset.traits, ruleset.required_traits):
        yield _item([usage], note)


def _settings(ruleset: AnyRuleset) -> Iterator[str]:
    keys = ruleset.settings
    defaults = rules_of(ruleset, ruleset.new_state()).settings
    for field, usage in keys.usages():
        rows = [f"{row.key}={row.value}" for row in defaults if row.key.partition(".")[0] == field]
        too_long_to_show = isinstance(keys.kind(field), Defined)
        yield _item(rows if rows and not too_long_to_show else [usage], keys.note(field))


def _subcommands(program: click.Group) -> Iterator[str]:
    root = click.Context(program, info_name="afflict")
    for name in program.list_commands(root):
        command = program.get_command(root, name)
        assert command is not None
        # The first piece stands for the options, which `--help` lists.
        arguments = command.collect_usage_pieces(click.Context(command, root, name))[1:]
        summary = textwrap.dedent(command.help or "").partition("\n\n")[0]
        yield _item([" ".join(["afflict", name, *arguments])], " ".join(summary.split()))


def _limits() -> Iterator[str]:
    return (f"- {what}: {most:,}" for what, most in _LIMITS)
