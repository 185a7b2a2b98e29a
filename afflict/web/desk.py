"""What a job sees of the campaign, inside a worker process."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from afflict.campaign import Campaign
from afflict.engine.language.refusals import unknown
from afflict.events.codec import encode
from afflict.events.errors import AfflictError, LogError
from afflict.reading.view import View
from afflict.web.problems import rejection, rejection_for

T = TypeVar("T")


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


class Desk:
    """One caller's way to the log: on a branch, or else the current one, and in one role."""

    def __init__(self, source: Source, *, player: bool, writes: bool) -> None:
        self._source, self._writes, self.player = source, writes, player

    @cached_property
    def campaign(self) -> Campaign:
        if self._source.branch is not None:
            self.check_branch(self._source.branch)
        return _kept_open(self._source, self._writes)

    @cached_property
    def view(self) -> View:
        return self.campaign.view(player=self.player)

    def on(self, branch: str) -> "Desk":
        return Desk(self._source._replace(branch=branch), player=self.player, writes=self._writes)

    def check_branch(self, name: str) -> None:
        branches = _kept_open(self._source._replace(branch=None), self._writes).history.branches
        if name not in branches:
            known = (branch.name for branch in branches)
            raise rejection(404, "not_found", str(unknown("branch", name, known)))

    def do(self, job: Callable[["Desk"], T]) -> T:
        """Run a job. Its errors become rejections, which tell the players nothing hidden."""
        try:
            return job(self)
        except AfflictError as error:
            raise rejection_for(self._shown(error)) from None

    def _shown(self, error: AfflictError) -> AfflictError:
        if not self.player:
            return error
        if isinstance(error, LogError):
            return LogError("the campaign's log cannot be read; the GM's page says why")
        return self.view.projection.error(error)


def as_json(
    job: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any], desk: Desk
) -> bytes:
    return encode(job(desk, *args, **kwargs))


def load_state(desk: Desk) -> None:
    desk.view.state()
