"""The dispatcher: every front end's one way to ask anything of a campaign."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from afflict.actions.action import Action, Conditions, Context, as_a_line, read_arguments
from afflict.actions.asker import Asker
from afflict.actions.catalogue import Manner, action_for, verb_of, with_whole_verb
from afflict.actions.disputes import Amend, Branches
from afflict.actions.memory import Memory, OpenAmend, OpenCommand, Unfinished
from afflict.actions.outcomes import (
    Outcome,
    Question,
    Refusal,
    Reply,
    as_shown,
    conflicts_of,
    refusal_of,
)
from afflict.actions.permissions import allowed_commands, forbidden, may_ask
from afflict.actions.playing import Playing
from afflict.actions.settling import introduction, question_about, settled
from afflict.campaign import Campaign
from afflict.engine import expect
from afflict.engine.language.refusals import ExpectationFailed, Malformed, Refused, StaleHead
from afflict.engine.language.words import tidy
from afflict.events.errors import AfflictError, LogError
from afflict.reading.audience import Audience
from afflict.reading.escaping import json_text
from afflict.reading.narration import Line


class Dispatcher:
    """`handle` and `answer` give every `AfflictError` as a refusal. Threads may share it.

    With a `folder`, a line may name a file there, which suits only someone at this machine.
    Where the asker is `alone`, nobody else can be asked for dice.
    """

    def __init__(
        self,
        campaign: Campaign,
        *,
        memory: Memory | None = None,
        folder: Path | None = None,
        alone: bool = False,
        spell: Callable[[str, str], str] = as_a_line,
    ) -> None:
        self.campaign = campaign
        self.memory = memory or Memory()
        self._folder, self._alone, self._spell = folder, alone, spell
        self._playing = Playing(campaign, self.memory, folder)

    def handle(
        self,
        asker: Asker,
        line: str | Action,
        *,
        short_forms: bool = False,
        rolls: str = "",
        ask: bool = True,
        brief: bool = False,
        full: bool = False,
        **conditions: Unpack[Conditions],
    ) -> Outcome:
        """Carry out a line. Unless it may `ask`, what would be a question is a refusal.

        A `request_id` that was seen before gives its first answer again. With `expected_head` or
        `expected_branch`, a write is refused if play has moved on.
        """
        sent = line if isinstance(line, str) else ""
        request = Unfinished(
            asker=asker,
            sent=sent,
            conditions=conditions,
            short_forms=short_forms,
            brief=brief,
            full=full,
        )
        if asker.seat is not None and (request_id := conditions.get("request_id")):
            # Each seat has ids of its own, so that it can neither try nor use up another's.
            conditions["request_id"] = sha256(f"{asker.seat}\0{request_id}".encode()).hexdigest()

        def carry_out() -> Outcome:
            if isinstance(line, Action):
                return self._act(request, line, ask=ask)
            ruleset = self.campaign.ruleset
            request.sent = with_whole_verb(line, ruleset) if short_forms else line
            verb = verb_of(request.sent, ruleset, short_forms=False)
            if not verb:
                raise Malformed("there is no command on this line")
            if action := action_for(verb, ruleset):
                return self._act_on_line(request, action, ask=ask)
            if verb not in allowed_commands(asker, ruleset):
                raise forbidden(asker)
            if verb == "expect":
                return self._check(asker, request.sent)
            command = OpenCommand(
                asker=asker,
                sent=request.sent,
                conditions=conditions,
                brief=brief,
                full=full,
                rolls=rolls,
                alone=self._alone or not ask,
                short_forms=short_forms,
            )
            with self.campaign.lock:
                return self._playing.begin(command, ask=ask)

        return self._guarded(asker, carry_out)

    def answer(self, asker: Asker, question_id: str, text: str) -> Outcome:
        """Answer a question. After a refusal it stays open, unless that is of kind `cancelled`."""

        def carry_out() -> Outcome:
            with self.campaign.lock:
                heard = self.memory.heard.get((question_id, asker, text))
                if isinstance(heard, OpenCommand):
                    return self._playing.as_it_stands(heard, asker)
                request = self._asked(asker).get(question_id, (None,))[0]
                if isinstance(request, OpenAmend):
                    action = settled(request, text, self.memory, self.campaign.ruleset)
                    return self._act(request, action, ask=True)
                if not isinstance(request, OpenCommand):
                    raise StaleHead("that question is no longer open, so this answer was not used")
                outcome = self._playing.answer(request, asker, text)
                self.memory.note((question_id, asker, text), request)
                return outcome

        return self._guarded(asker, carry_out)

    def questions(self, asker: Asker) -> list[Question]:
        """The open questions that someone can answer or is waiting on, oldest first."""
        with self.campaign.lock, suppress(Refused):  # A seat that is gone has no view.
            return [question for _, question in self._asked(asker).values()]
        return []

    def _asked(self, asker: Asker) -> dict[str, tuple[Unfinished, Question]]:
        found: list[tuple[Unfinished, Question]] = []
        for request in self.memory.open:
            if isinstance(request, OpenAmend) and request.asker == asker:
                found.append((request, question_about(request)))
            elif isinstance(request, OpenCommand):
                asked = self._playing.asked(request, asker)
                if asked.concerns_them:
                    found.append((request, asked.question()))
        return {question.id: (request, question) for request, question in found}

    def _guarded(self, asker: Asker, carry_out: Callable[[], Outcome]) -> Outcome:
        try:
            if asker.seat is not None:
                with self.campaign.lock:
                    self.memory.charge(asker.seat)
            return carry_out()
        except AfflictError as error:
            return self._refusal(error, asker.audience)

    def _refusal(self, error: AfflictError, audience: Audience) -> Refusal:
        if audience.is_gm:
            return refusal_of(error)
        try:
            return refusal_of(error, self.campaign.view_for(audience))
        except LogError:
            return refusal_of(LogError("the log cannot be read; the GM can see why"))
        except AfflictError as no_view:
            return refusal_of(no_view)

    def _check(self, asker: Asker, line: str) -> Reply:
        if asker.audience.is_gm:
            self.campaign.check(line)
        else:
            # Even "that holds" would tell of someone hidden, so it is checked on what they see.
            view = self.campaign.view_for(asker.audience)
            expect.check_line(view.ruleset, view.state(), line, _no_rehearsal)
        return Reply((Line("That holds.", depth=0),), value={"holds": True})

    def _may_ask(self, asker: Asker, kind: type[Action]) -> bool:
        return may_ask(asker, kind, holds_file=self._folder is not None)

    def _act_on_line(self, request: Unfinished, kind: type[Action], *, ask: bool) -> Outcome:
        asker = request.asker
        if not self._may_ask(asker, kind):
            raise forbidden(asker)
        values = read_arguments(tidy(request.sent).partition(" ")[2], kind, Manner)
        manner = Manner(
            **{key: values.pop(key) for key in Manner.__struct_fields__ if key in values}
        )
        if manner.player or manner.seat is not None:
            if not asker.has_gm_powers:
                raise forbidden(asker)
            request.asker = Asker.gm_showing(Audience(seat=manner.seat), asker.author)
        if manner.branch and not self._may_ask(asker, Branches):
            raise forbidden(asker)
        if manner.branch and kind.writes:
            raise Malformed(f"switch to that branch first; `{kind.verb}` takes no --branch here")
        request.full = request.full or manner.full
        outcome = self._act(request, kind.of(values), ask=ask, branch=manner.branch)
        if manner.as_json and isinstance(outcome, Reply):
            if outcome.data() is None:
                raise Malformed(f"`{kind.verb}` has no --json here")
            return replace(outcome, lines=(Line(json_text(outcome.data()), depth=0),))
        return outcome

    def _act(
        self, request: Unfinished, action: Action, *, ask: bool, branch: str | None = None
    ) -> Outcome:
        asker, campaign = request.asker, self.campaign
        if not self._may_ask(asker, type(action)):
            raise forbidden(asker)
        view = campaign.view_for(asker.audience)
        if branch:
            view = view.on(branch)
        context = Context(
            campaign,
            view,
            asker,
            request.conditions,
            self._folder,
            request.full,
            self._spell,
            request.short_forms,
        )
        try:
            reply = action.run(context)
        except (Refused, ExpectationFailed) as error:
            if not conflicts_of(error):
                raise as_shown(error, view, action.played()) from None
            if not (ask and isinstance(action, Amend)):
                raise
            return self._ask_to_settle(request, action, error)
        with campaign.lock:
            self.memory.close(request)
        return reply

    def _ask_to_settle(
        self, request: Unfinished, action: Amend, unsettled: AfflictError
    ) -> Question:
        amend = OpenAmend(
            asker=request.asker,
            sent=request.sent,
            conditions=request.conditions,
            full=request.full,
            action=action,
            conflicts=conflicts_of(unsettled),
        )
        with self.campaign.lock:
            self.memory.close(request)
            self.memory.keep(amend)
        remarks = introduction(amend, is_first=not isinstance(request, OpenAmend))
        return replace(question_about(amend), remarks=remarks)


def _no_rehearsal(command: str) -> None:
    raise Malformed("only the GM's own view can check that a command is refused")
