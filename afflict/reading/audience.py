"""Who is reading, or asking."""

from afflict.events.event import Frozen


class Audience(Frozen):
    """The GM, all the players together, or the player in one seat."""

    is_gm: bool = False
    seat: str | None = None

    @classmethod
    def of(cls, *, player: bool = False, seat: str | None = None) -> "Audience":
        """The audience that `--player` and `--seat` name."""
        return cls(not player and seat is None, seat)


GM = Audience(is_gm=True)
PLAYERS = Audience()
