"""Subcommands that hand a request to the dispatcher, and draw what comes back."""

import inspect
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from afflict.actions import Asker, Dispatcher, Outcome, Question, Refusal, Reply
from afflict.actions.action import Action, Parameter, Word, parameters
from afflict.engine.language.refusals import ExpectationFailed, Refused
from afflict.reading.audience import Audience
from afflict.reading.escaping import harmless
from afflict.terminal.cli import options
from afflict.terminal.opening import open_campaign
from afflict.terminal.output import complain, print_json, print_lines

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def reply_in(outcome: Outcome) -> Reply:
    """The reply. A refusal is raised, to end the program with its message and its status."""
    if isinstance(outcome, Reply):
        return outcome
    failed = isinstance(outcome, Refusal) and outcome.kind == "expectation_failed"
    raise (ExpectationFailed if failed else Refused)(outcome.text)


def asker_for(audience: Audience, author: str | None) -> Asker:
    """A seat signs with its own name, so an author from the environment is not forced on it."""
    source = click.get_current_context().get_parameter_source("author")
    if audience.seat is not None and source is ParameterSource.ENVIRONMENT:
        author = None
    return Asker.gm_showing(audience, author)


def someone_answers() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def subcommand_for(kind: type[Action], *more: Decorator) -> click.Command:
    """An action as a subcommand, with its own arguments and help, and `more` shared options."""

    def run(
        file: Path,
        audience: Audience,
        as_json: bool,
        branch: str | None = None,
        author: str | None = None,
        full: bool = False,
        **fields: Any,
    ) -> None:
        asker = asker_for(audience, author)
        ask = someone_answers() and not as_json
        given = {field: value for field, value in fields.items() if value is not None}
        with open_campaign(
            file, branch, audience, read_only=not kind.writes, author=author
        ) as game:
            dispatcher = Dispatcher(
                game,
                folder=Path(),
                spell=lambda verb, argument: shlex.join(["afflict", verb, str(file), argument]),
            )
            outcome = dispatcher.handle(asker, kind(**given), ask=ask, full=full)
            outcome = _with_answers(dispatcher, asker, outcome)
            options.warn_of_missing_rules(game)
        if isinstance(outcome, Refusal) and outcome.conflicts:
            _list_conflicts(outcome, as_json=as_json)
        reply = reply_in(outcome)
        if as_json:
            print_json(reply.value)
        else:
            print_lines(reply.lines)

    return with_grammar_of(kind, *more, options.as_json, options.audience)(run)


def with_grammar_of(
    kind: type[Action], *more: Decorator
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a subcommand that takes FILE and then an action's fields, and has its help."""

    def build(function: Callable[..., None]) -> click.Command:
        for decorator in reversed([options.log_file, *map(_as_click, parameters(kind)), *more]):
            function = decorator(function)
        command = options.subcommand(kind.verb)(function)
        on_a_log = f"  afflict {kind.verb} campaign.afflict"
        examples = (on_a_log + each.removeprefix(kind.verb) for each in kind.examples)
        command.help = "\n".join(
            [inspect.cleandoc(kind.__doc__ or ""), "\n\b\nExamples:", *examples]
        )
        return command

    return build


def _as_click(parameter: Parameter) -> Decorator:
    field, mark, kind, repeats, required = parameter
    if isinstance(mark, Word):
        label = mark.label if required else f"[{mark.label}]"
        return click.argument(field, type=kind, required=required, metavar=label)
    names = [*mark.names.split(), field]
    if kind is bool:
        return click.option(*names, is_flag=True, help=mark.help)
    return click.option(*names, type=kind, multiple=repeats, metavar=mark.label, help=mark.help)


def _with_answers(dispatcher: Dispatcher, asker: Asker, outcome: Outcome) -> Outcome:
    while isinstance(outcome, Question):
        print_lines(outcome.remarks)
        typed = click.prompt(harmless(outcome.prompt), "", show_default=False, prompt_suffix=" ")
        outcome = dispatcher.answer(asker, outcome.id, typed)
        if isinstance(outcome, Refusal) and (still_open := dispatcher.questions(asker)):
            complain(outcome.message)
            outcome = still_open[0]
    return outcome


def _list_conflicts(refusal: Refusal, *, as_json: bool) -> None:
    from afflict.amend.conflicts import Unsettled

    unsettled = Unsettled(refusal.conflicts)
    if as_json:
        print_json({"conflicts": unsettled.conflicts})
    for text in (*unsettled.named(), *unsettled.advice()):
        click.echo(harmless(text), err=True)
    raise Refused(unsettled.headline)
