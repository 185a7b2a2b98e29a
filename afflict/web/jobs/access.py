"""One caller's way to the campaign, inside a worker process."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from afflict.actions import Asker, Dispatcher, Memory, Outcome, Question, Refusal, Reply
from afflict.actions.action import Action
from afflict.campaign import Campaign
from afflict.engine.language.refusals import Refused
from afflict.events.codec import encode
from afflict.events.errors import AfflictError, LogError
from afflict.reading.audience import Audience
from afflict.reading.view import View
from afflict.rulesets.stand_in import MissingRuleset
from afflict.web.problems import OtherCampaign, Problem, rejection, rejection_for, rejection_of

T = TypeVar("T")

_REPLACED = "the file was replaced, and now holds another campaign, which has links of its own"


class Source(NamedTuple):
    path: Path
    branch: str | None
    """None follows the current one."""
    author: str | None

    def open(self, *, writes: bool) -> Campaign:
        return Campaign.open(
            self.path, branch=self.branch, read_only=not writes, author=self.author
        )


@lru_cache(maxsize=4)
def _kept_open(source: Source, writes: bool) -> Campaign:
    """A campaign follows its file, so the next job starts from a state that is already loaded."""
    return source.open(writes=writes)


@lru_cache(maxsize=1)
def _memory(campaign_id: str, generation: int) -> Memory:
    """The open questions. They live in the one process that writes, and go with their file."""
    return Memory()


def campaign_id(source: Source) -> str | None:
    """Which campaign the file holds, if it can be read."""
    try:
        return _kept_open(source, False).id
    except LogError:
        return None


class Access:
    """`admitted_to` is the campaign whose link the caller has, or None before one is begun."""

    def __init__(
        self, source: Source, audience: Audience, admitted_to: str | None, *, writes: bool
    ) -> None:
        self.source, self.audience = source, audience
        self.admitted_to, self._writes = admitted_to, writes
        self.is_aside = False
        """Whether it is on a branch that the caller named, and not where the pages are."""

    @property
    def is_blank(self) -> bool:
        """Whether the campaign is still to be begun."""
        return self.admitted_to is None and not self.source.path.exists()

    @cached_property
    def campaign(self) -> Campaign:
        if self.is_blank:
            raise Refused("the campaign has not begun; its first command names a ruleset")
        campaign = _kept_open(self.source, self._writes)
        if campaign.id != self.admitted_to:
            raise OtherCampaign(401, Problem("unauthorized", _REPLACED))
        if campaign.ruleset.missing:
            raise MissingRuleset(campaign.ruleset.missing)
        return campaign

    @cached_property
    def view(self) -> View:
        campaign = self.campaign
        try:
            return campaign.view_for(self.audience)
        except Refused:
            message = "nobody has this seat now; ask the GM for a link"
            raise rejection(401, "unauthorized", message) from None

    @cached_property
    def dispatcher(self) -> Dispatcher:
        tip = self.campaign.tip
        memory = _memory(tip.id, tip.generation) if self._writes and not self.is_aside else None
        return Dispatcher(self.campaign, memory=memory)

    def asker(self, author: str | None = None) -> Asker:
        return Asker(self.view.audience, author)  # Making the view turns away a seat that is gone.

    def ask(self, action: Action) -> Reply:
        return replied(self.dispatcher.handle(self.asker(), action, ask=False))

    def as_seen_by(self, audience: Audience) -> "Access":
        """The same campaign as it stands now, for another audience."""
        other = Access(self.source, audience, self.admitted_to, writes=self._writes)
        if not self.is_blank:
            other.campaign = self.campaign
        return other

    def on(self, branch: str) -> "Access":
        source = self.source._replace(branch=branch)
        other = Access(source, self.audience, self.admitted_to, writes=self._writes)
        other.is_aside = True
        return other

    def run(self, job: Callable[["Access"], T]) -> T:
        """Run a job, and turn its errors into rejections.

        A job reads only its audience's view, so its errors hold nothing hidden. Only those of the
        file itself are kept from the players.
        """
        try:
            return job(self)
        except AfflictError as error:
            if isinstance(error, LogError) and not self.audience.is_gm:
                error = LogError("the campaign's log cannot be read; the GM's page says why")
            raise rejection_for(error) from None


def seats_of(campaign: Campaign) -> list[str]:
    return [seat.name for seat in campaign.view().state().seats.values()]


def accepted(outcome: Outcome) -> Reply | Question:
    if isinstance(outcome, Refusal):
        raise rejection_of(outcome)
    return outcome


def replied(outcome: Outcome) -> Reply:
    """The outcome of a request that was not allowed to ask anything back."""
    reply = accepted(outcome)
    assert isinstance(reply, Reply)
    return reply


def as_json(
    job: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any], access: Access
) -> bytes:
    return encode(job(access, *args, **kwargs))
