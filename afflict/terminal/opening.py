"""Opening a log for someone at a terminal, with errors that are fit for who is watching."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from afflict.campaign import Campaign
from afflict.events.errors import AfflictError
from afflict.reading.audience import Audience


@contextmanager
def errors_for(campaign: Campaign, audience: Audience) -> Iterator[None]:
    """Keep from the players what an error would give away."""
    try:
        yield
    except AfflictError as error:
        if audience.is_gm:
            raise
        raise campaign.view_for(audience).projection.error(error) from None


def open_campaign(
    file: Path,
    branch: str | None,
    audience: Audience,
    *,
    read_only: bool,
    author: str | None = None,
) -> Campaign:
    if branch and not audience.is_gm:  # The players know a branch by another name.
        with Campaign.open(file, read_only=True) as current:
            branch = current.view(player=True).on(branch).branch
    return Campaign.open(file, branch=branch, read_only=read_only, author=author)
