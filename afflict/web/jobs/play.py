"""Playing what came over HTTP: a program's command, or a line, dice or a file from the page."""

from typing import Literal

from msgspec import structs

from afflict.actions import Question, Refusal, Reply, writes
from afflict.actions.catalogue import action_for, verb_of
from afflict.actions.files import Load
from afflict.campaign import Campaign, begins_campaign
from afflict.engine.language.refusals import Malformed
from afflict.events.event import Frozen
from afflict.reading.audience import Audience
from afflict.reading.narration import as_text
from afflict.web.jobs.access import Access, accepted, replied
from afflict.web.jobs.stamps import Write, conditions, is_current, stamp_of
from afflict.web.jobs.story import Said, Told, said, told
from afflict.web.problems import OnlyReads, Problem, rejection

_STILL_MISSING = "…"
_MOVED_ON = "The table changed before this arrived, so nothing was played. Look, and try again."


class Order(Write, kw_only=True):
    command: str
    rolls: str = ""
    """Dice to add to the command's own, as in `6,5,2 vs 5,5; auto`."""
    author: str | None = None
    branch: str | None = None
    """Play there, and not on the current branch."""


class Played(Told):
    text: str
    player_text: str


class Held(Frozen):
    """The answer to an `expect` line, which makes no entry."""

    holds: bool


class Typed(Write, kw_only=True):
    line: str
    """Anything that the console takes, short forms too."""
    rolls: str = ""


class Thrown(Write, kw_only=True):
    id: str
    """The id of the question that this answers."""
    action: Literal["give", "auto", "auto rest", "back", "cancel"] = "give"
    pools: list[str] = []
    """What was typed for each pool that is open to the sender, or one whole answer such as `=3`."""


class Waiting(Write, kw_only=True):
    line: str
    seat: str | None = None
    """Whose command it is, if not the GM's."""
    rolls: str = ""
    """The rolls that were complete."""
    pools: list[str] = []
    """What was given for each pool of the next roll."""


class Upload(Write, kw_only=True):
    name: str
    content: bytes


class Done(Frozen):
    kind: Literal["played", "asking", "answered"]
    lines: list[Said]
    stamp: str = ""
    """That of the table afterwards."""
    draft: str = ""
    """After `back`: the dice that were taken back."""


def _begin(access: Access, line: str, request_id: str | None, author: str | None) -> Campaign:
    source = access.source
    return Campaign.create(line, source.path, author=author or source.author, request_id=request_id)


def _is_beginning(access: Access, line: str) -> bool:
    return access.is_blank and access.audience.is_gm and begins_campaign(line)


def command(access: Access, order: Order) -> Played | Held:
    if _is_beginning(access, order.command):
        with _begin(access, order.command, order.request_id, order.author) as campaign:
            return _played(campaign, access, "main", 1)
    ruleset = access.campaign.ruleset
    verb = verb_of(order.command, ruleset, short_forms=False)
    if action_for(verb, ruleset):
        raise Malformed(f"{verb} is no command of the game; send it to /api/play")
    reply = replied(
        access.dispatcher.handle(
            access.asker(order.author),
            order.command,
            rolls=order.rolls,
            ask=False,
            **conditions(access, order),
        )
    )
    if reply.entry is None:
        return Held(True)
    branch = access.view.projection.branch_named(reply.entry.branch)
    return _played(access.campaign, access, branch, reply.entry.number)


def _played(campaign: Campaign, access: Access, branch: str, number: int) -> Played:
    entry = campaign.history.on(branch).entry(number)
    view = campaign.view_for(access.audience)
    lines = view.report(entry)
    time_ms = entry.events[-1].time_ms if entry.events else view.status().time_ms
    return Played(
        **structs.asdict(told(view.projection.entry(entry), lines, time_ms)),
        text=as_text(lines),
        player_text=as_text(campaign.view(player=True).report(entry)),
    )


def line(access: Access, typed: Typed) -> Done:
    if _is_beginning(access, typed.line):
        _begin(access, typed.line, typed.request_id, None).close()
        return Done("played", [])
    if not writes(typed.line, access.campaign.ruleset):
        raise OnlyReads(400, Problem("malformed", "this line writes nothing"))
    return carry_out(access, typed)


def carry_out(access: Access, typed: Typed) -> Done:
    outcome = access.dispatcher.handle(
        access.asker(),
        typed.line,
        rolls=typed.rolls,
        short_forms=True,
        brief=True,
        **conditions(access, typed),
    )
    return _done(access, outcome)


def load(access: Access, upload: Upload) -> Done:
    action = Load(source=upload.name, content=upload.content)
    dispatcher = access.dispatcher
    return _done(access, dispatcher.handle(access.asker(), action, **conditions(access, upload)))


def dice(access: Access, thrown: Thrown) -> Done:
    dispatcher, asker = access.dispatcher, access.asker()
    is_open = any(each.id == thrown.id for each in dispatcher.questions(asker))
    if is_open and thrown.action != "cancel" and not is_current(access, thrown):
        raise rejection(409, "stale_head", _MOVED_ON)
    first, *more = _answers(thrown)
    outcome = dispatcher.answer(asker, thrown.id, first)
    if more and isinstance(outcome, Question) and outcome.yours:
        outcome = dispatcher.answer(asker, outcome.id, *more)
    if thrown.action == "cancel" and isinstance(outcome, Refusal) and outcome.kind == "cancelled":
        return Done("answered", said(outcome.lines))
    return _done(access, outcome, keep_wording=True)


def resume(access: Access, waiting: Waiting) -> Done:
    """The command is its sender's again, and the GM gives back the dice that it had."""
    dispatcher, gm = access.dispatcher, access.asker()
    sender = access.as_seen_by(Audience.of(seat=waiting.seat))
    known = {each.id for each in dispatcher.questions(gm)}
    outcome = dispatcher.handle(sender.asker(), waiting.line, **conditions(sender, waiting))
    part_of_a_roll = _joined(waiting.pools) if any(waiting.pools) else ""
    for answer in filter(None, (waiting.rolls, part_of_a_roll)):
        # If it was open already, another of the GM's pages has put it again, with its dice.
        if question := next((q for q in dispatcher.questions(gm) if q.id not in known), None):
            outcome = accepted(dispatcher.answer(gm, question.id, answer))
    return _done(access, outcome)


def _joined(pools: list[str]) -> str:
    answer = " vs ".join(pool or _STILL_MISSING for pool in pools)
    return answer.removesuffix(f" vs {_STILL_MISSING}")


def _answers(thrown: Thrown) -> list[str]:
    """What to tell the dispatcher. `auto` covers only the pools for which nothing was typed."""
    pools = [pool.strip() for pool in thrown.pools]
    if thrown.action in ("back", "cancel") or (thrown.action != "give" and not any(pools)):
        return [thrown.action]
    if not any(pools):
        raise Malformed("no dice were typed")
    if any("=" in pool or "v" in pool.lower() for pool in pools):
        answer = " ".join(pools).strip()
    elif thrown.action != "give":
        answer = " vs ".join(pool or "auto" for pool in pools)
    else:
        answer = _joined(pools)
    return [answer, "auto rest"] if thrown.action == "auto rest" else [answer]


def _done(access: Access, outcome: Reply | Question | Refusal, keep_wording: bool = False) -> Done:
    if isinstance(outcome, Refusal) and outcome.kind == "stale_head" and not keep_wording:
        raise rejection(409, "stale_head", _MOVED_ON)
    outcome = accepted(outcome)
    stamp = stamp_of(access.campaign.view_for(access.audience))
    if isinstance(outcome, Question):
        return Done("asking", said(outcome.remarks), stamp, outcome.draft)
    return Done("played" if outcome.entry else "answered", said(outcome.lines), stamp)
