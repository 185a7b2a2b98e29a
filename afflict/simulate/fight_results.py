"""What many runs of a whole fight came to."""

from collections.abc import Iterator

from afflict.engine.chances import percent
from afflict.events.event import Frozen
from afflict.events.wording import counted, joined
from afflict.odds.bars import number, table_lines
from afflict.reading.narration import Line
from afflict.simulate.endings import FELL, FELL_AFTERWARDS, ROUNDS, WINNER
from afflict.simulate.fights import Fight, Sides
from afflict.simulate.statistics import Share, Statistic, chance_of, share, share_text, summarize
from afflict.simulate.tally import Tally

_TARGETS = {"random": "a foe at random", "weakest": "the weakest foe", "first": "the first foe"}


class FightResult(Frozen):
    policy: str
    most_rounds: int
    afterwards: str
    sides: dict[str, tuple[str, ...]]
    winners: dict[str, Share]
    """The share of the runs that each side wins."""
    nobody: Share
    """The last of every side fell together."""
    undecided: Share
    rounds: Statistic
    falls: dict[str, Share]
    """Who has fallen when the fight ends."""
    falls_afterwards: dict[str, Share]
    """Who stands then, and has fallen after the wait."""

    def statistics(self) -> Iterator[tuple[str, str, Statistic]]:
        """Every figure in the form that a sheet's have, for tables, charts and CSV."""
        runs = self.rounds.runs
        endings = {f"{side} wins": each for side, each in self.winners.items()}
        endings |= {"nobody stands": self.nobody, "undecided": self.undecided}
        for ending, each in endings.items():
            yield "The fight", ending, chance_of(each, runs)
        yield "The fight", "rounds", self.rounds
        for title, shares in (("Falls", self.falls), ("Falls afterwards", self.falls_afterwards)):
            yield from ((title, name, chance_of(each, runs)) for name, each in shares.items())

    def lines(self) -> Iterator[Line]:
        sides = (
            side if members == (side,) else f"{side} ({joined(members)})"
            for side, members in self.sides.items()
        )
        yield Line(f"{' against '.join(sides)}, each attacking {_TARGETS[self.policy]}.", "summary")
        for side, each in self.winners.items():
            yield Line(share_text(f"{side} wins", each), "due", 2)
        if self.nobody.runs:
            yield Line(share_text("nobody stands", self.nobody), "due", 2)
        if self.undecided.runs:
            label = f"undecided after {counted(self.most_rounds, 'round')}"
            yield Line(share_text(label, self.undecided), "due", 2)
        mean, span = number(self.rounds.mean or 0), f"{self.rounds.min} to {self.rounds.max}"
        yield Line(f"It takes {mean} rounds on average, from {span}.", "event", 2)
        rows = [
            [name, percent(falls.share), percent(self.falls_afterwards[name].share)]
            for name, falls in self.falls.items()
        ]
        yield from table_lines([["", "falls", f"falls in the next {self.afterwards}"], *rows], 2)


def fight_result(fight: Fight, sides: Sides, tally: Tally, runs: int) -> FightResult:
    members: dict[str, tuple[str, ...]] = {}
    for name, side in sides.items():
        members[side] = (*members.get(side, ()), name)

    def shares(topic: str, values: dict[str, object]) -> dict[str, Share]:
        return {each: share(each, tally.get((topic,), {}).get(each), runs) for each in values}

    return FightResult(
        *fight,
        members,
        shares(WINNER, dict(members)),
        share("nobody", tally[WINNER,].get(""), runs),
        share("undecided", tally[WINNER,].get(None), runs),
        summarize(tally[ROUNDS,], {}, runs),
        shares(FELL, dict(sides)),
        shares(FELL_AFTERWARDS, dict(sides)),
    )
