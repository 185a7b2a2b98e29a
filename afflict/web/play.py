"""Playing a command that came over HTTP."""

from msgspec import structs

from afflict.engine.expect import is_expectation
from afflict.events.event import Frozen
from afflict.web.desk import Desk
from afflict.web.story import Told, plain, told


class Order(Frozen, forbid_unknown_fields=True):
    command: str
    rolls: str = ""
    """Dice to add to the command's own, as in `6,5,2 vs 5,5; auto`."""
    author: str | None = None
    request_id: str | None = None
    """The same id again gives the first answer, and appends nothing."""
    expected_head: int | None = None
    """Refuse unless this is still the last entry."""
    branch: str | None = None


class Played(Told):
    text: str
    player_text: str


class Held(Frozen):
    """The answer to an `expect` line, which makes no entry."""

    holds: bool


def play(desk: Desk, order: Order) -> Played | Held:
    campaign = desk.campaign
    if is_expectation(order.command):
        campaign.check(order.command)
        return Held(True)
    entry = campaign.submit(
        order.command,
        rolls=order.rolls,
        author=order.author,
        request_id=order.request_id,
        expected_head=order.expected_head,
    )
    lines = campaign.view().report(entry)
    time_ms = entry.events[-1].time_ms if entry.events else campaign.view().state().time_ms
    return Played(
        **structs.asdict(told(entry, lines, time_ms)),
        text=plain(lines),
        player_text=plain(campaign.view(player=True).report(entry)),
    )
