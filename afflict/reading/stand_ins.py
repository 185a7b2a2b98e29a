"""What the players are told in place of an event that they may not see. None is ever stored."""

from afflict.events.event import About

SOMEONE = "someone"


class Beset(About, tag="beset"):
    """Stands for what a hidden character does to someone in sight."""

    def tell(self) -> str:
        return f"Something unseen strikes {self.who}."


class Assailed(About, tag="assailed"):
    """Stands for what a secret character does to someone."""

    by: str

    def tell(self) -> str:
        return f"{self.by} strikes at {self.who}."


class Glimpsed(About, tag="glimpsed"):
    """Stands for what happens to a secret character."""

    text: str

    def tell(self) -> str:
        return self.text


STAND_INS = (Beset, Assailed, Glimpsed)
