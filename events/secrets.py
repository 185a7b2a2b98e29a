"""What the fold keeps so that any entry can be shown to the players without reading the others."""

from msgspec import Struct

from afflict.events.wording import folded

DEPARTURES_KEPT = 48
"""The state holds at most about this many. Older ones are found in an earlier state."""
NEWEST_KEPT = 16
"""This many always stay, so that the recent past is shown without loading an earlier state."""


class Tenure(Struct, array_like=True):
    """The entries in which one name stood for one character. 0 means not yet known."""

    name: str
    first: int = 0
    last: int = 0


class Concealment(Struct, frozen=True, array_like=True):
    """What is kept from the players about one character."""

    hidden: bool = False
    secret: bool = False
    effects_after: int | None = None
    """Their secret effects in entries later than this one have not been revealed."""


class SecretEffects(Struct, frozen=True, array_like=True):
    """What someone suffers without knowing it."""

    after: int
    """The last entry before the first of them."""
    effects: tuple[str, ...]
    """Those that still last, as the ruleset names them."""
    causes: tuple[tuple[int, int], ...]
    """The secret events that something is still to follow from."""
    identities: tuple[str, ...]
    """How the dice keys of those effects begin."""


class Secrets(Struct):
    tenures: dict[str, list[Tenure]] = {}
    """For everyone in play, the names that they have had, oldest first."""
    effects: dict[str, SecretEffects] = {}
    departed: list[tuple[list[Tenure], Concealment]] = []
    """Those who lately left play with something kept from the players."""
    earlier: list[tuple[int, int, int]] = []
    """For each older list: the first and last entries that any was in, and the one that has it."""
    left_in_sight: dict[str, str] = {}
    """By folded name, those who were not hidden when they left play."""
    unnumbered: list[tuple[str, bool]] = []
    """The names that the present entry has changed, and whether each has left play."""

    def concealment(self, name: str, *, hidden: bool, secret: bool) -> Concealment:
        effects = self.effects.get(name)
        return Concealment(hidden, secret, effects.after if effects else None)

    def keeps_roll(self, name: str, key: str) -> bool:
        """Whether a roll belongs to one of someone's secret effects."""
        effects = self.effects.get(name)
        return effects is not None and f"{key}/".startswith(effects.identities)

    def added(self, name: str) -> None:
        self.tenures[name] = [Tenure(name)]
        self.unnumbered.append((name, False))

    def renamed(self, old: str, new: str) -> None:
        self.tenures[new] = [*self.tenures.pop(old), Tenure(new)]
        if old in self.effects:
            self.effects[new] = self.effects.pop(old)
        self.unnumbered.append((new, False))

    def removed(self, name: str, last_entry: int, *, hidden: bool, secret: bool) -> None:
        """`last_entry` is the command before the one that removes them."""
        tenures = self.tenures.pop(name, [])
        concealment = self.concealment(name, hidden=hidden, secret=secret)
        self.effects.pop(name, None)
        if not hidden:
            self.left_in_sight |= {folded(tenure.name): tenure.name for tenure in tenures}
        if tenures and concealment != Concealment():
            if len(self.departed) >= DEPARTURES_KEPT and not self.unnumbered:
                older = [names for names, _ in self.departed[:-NEWEST_KEPT]]
                first = min(names[0].first for names in older)
                self.earlier.append((first, older[-1][-1].last, last_entry))
                self.departed = self.departed[-NEWEST_KEPT:]
            self.departed.append((tenures, concealment))
            self.unnumbered.append((name, True))

    def number(self, entry: int) -> None:
        """Date this entry's changes. A reducer cannot, since it is not told the entry's number."""
        departures = 0
        for name, departed in self.unnumbered:
            departures += departed
            tenures = self.departed[-departures][0] if departed else self.tenures.get(name, [])
            for tenure in tenures:
                tenure.first = tenure.first or entry
                if departed or tenure is not tenures[-1]:
                    tenure.last = tenure.last or entry
        self.unnumbered = []
