"""Whose link a request carries, for the campaign that the file holds now."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from afflict.events.errors import AfflictError
from afflict.reading.audience import GM, PLAYERS, Audience
from afflict.web.jobs.access import Source, campaign_id
from afflict.web.links import Links, holder_of, title_of
from afflict.web.problems import rejection
from afflict.web.watch import Watcher
from afflict.web.workers import Lane, Workers


class Admissions:
    """A server that is `only` for the players, or for one seat, lets nobody else in.

    `announce` is given the title and the token of each link that is new to it.
    """

    def __init__(
        self,
        source: Source,
        campaign: str | None,
        *,
        folder: Path,
        fixed: Mapping[str, str],
        only: Audience,
        announce: Callable[[str, str], None],
    ) -> None:
        self.source, self.campaign = source, campaign
        self._only, self._announce = only, announce
        self._announced: set[str] = set()
        self._looked_at = -1
        self._new_links = partial(Links, folder, fixed=fixed)
        if campaign is None:
            self.links = Links.before_campaign(folder, source.path, fixed)
        else:
            self.links = self._new_links(campaign)

    def tokens(self, seats: Iterable[str] = ()) -> dict[Audience, str]:
        """The token of the GM, of the players and of each seat."""
        everyone = [GM, PLAYERS, *(Audience(seat=seat) for seat in seats)]
        tokens = self.links.tokens(everyone if self._only.is_gm else [self._only])
        for audience, token in tokens.items():
            if token not in self._announced:
                self._announced.add(token)
                self._announce(title_of(audience), token)
        return tokens

    def audience(self, token: str) -> Audience | None:
        try:
            audience = self.links.audience(token)
        except AfflictError as error:
            raise rejection(503, "log_error", "the server cannot read its links") from error
        if audience and (self._only.is_gm or holder_of(audience) == holder_of(self._only)):
            return audience
        return None

    async def follow_file(self, watcher: Watcher, workers: Workers) -> None:
        """Take up the links of whichever campaign is in the file now."""
        version = watcher.look()
        if version == self._looked_at:
            return
        campaign = await workers.run(Lane.QUICK, PLAYERS, partial(campaign_id, self.source))
        if campaign is None:
            return
        self._looked_at = version
        if campaign != self.campaign:
            begun = self.campaign is None
            self.links = self.links.pass_to(campaign) if begun else self._new_links(campaign)
            self.campaign = campaign
            self.tokens()
