"""Who is asking."""

from afflict.events.event import Frozen
from afflict.events.wording import folded
from afflict.reading.audience import GM, Audience


class Asker(Frozen):
    """The GM, a player who only watches, or the player in a seat."""

    audience: Audience = GM
    """What they may see."""
    author: str | None = None
    """The name to record. A seat always writes under its own."""
    trusted: bool = False
    """Whether it is the GM who types, while the players watch the screen."""

    @classmethod
    def of(
        cls, *, player: bool = False, seat: str | None = None, author: str | None = None
    ) -> "Asker":
        """Whoever holds the log's file and gives `--player`, `--seat` and `--author`."""
        return cls(Audience.of(player=player, seat=seat), author, player and seat is None)

    @property
    def seat(self) -> str | None:
        """The seat's name, without regard to letter case."""
        return None if self.audience.seat is None else folded(self.audience.seat)

    @property
    def has_gm_powers(self) -> bool:
        return self.seat is None and (self.audience.is_gm or self.trusted)
