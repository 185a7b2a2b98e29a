"""What a simulation found, as data and as lines."""

from collections.abc import Callable, Iterator
from typing import Any

from afflict.engine.chances import percent
from afflict.engine.sheets import flattened
from afflict.events.event import Frozen
from afflict.events.wording import counted, duration, listed
from afflict.odds.bars import Bar, bar_lines, number
from afflict.reading.narration import Line
from afflict.simulate.plan import Plan
from afflict.simulate.statistics import Interval, Share, Statistic, summarize, wilson
from afflict.simulate.tally import EXPECTED, NUMBER, REFUSED, TIME, WORD, Tally, play

_MOST_DRAWN = 8
_BARS = 12


class Refusal(Frozen):
    """The runs that stopped at one line. Their sheets count, as they stood before it."""

    line: int
    command: str
    runs: int
    seed: int
    reason: str
    """As given in the run with that seed."""


class Expectation(Frozen):
    line: int
    text: str
    reached: int
    held: int
    ci95: Interval
    failing_seed: int | None


class Simulation(Frozen):
    ruleset: str
    runs: int
    first_seed: int
    refused: int
    refusals: tuple[Refusal, ...]
    expectations: tuple[Expectation, ...]
    time: Statistic
    characters: dict[str, dict[str, Any]]
    """A `Statistic` for each key of each sheet, nested as the sheets are."""
    steady: dict[str, str]
    """The condition of those who end every run alike."""

    def statistics(self) -> Iterator[tuple[str, str, Statistic]]:
        """Each character's name with each dotted key."""
        for name, sheet in self.characters.items():
            yield from ((name, key, statistic) for key, statistic in flattened(sheet).items())

    def lines(self) -> Iterator[Line]:
        heading = (
            f"{counted(self.runs, 'run')}, from seed {self.first_seed}; 95% intervals in brackets."
        )
        yield Line(heading, "command", 0)
        if self.time.varies:
            times = (
                duration(round(ms or 0)) for ms in (self.time.mean, self.time.min, self.time.max)
            )
            yield Line("The clock ends at {} on average, from {} to {}.".format(*times))
        drawn = sum(len(each.values) > 2 for *_, each in self.statistics()) <= _MOST_DRAWN
        for name, sheet in self.characters.items():
            if name in self.steady:
                yield Line(f"{name}, in every run: {self.steady[name]}.", "quiet")
                continue
            yield Line(name, "summary")
            for key, statistic in flattened(sheet).items():
                if statistic.varies:
                    yield from _statistic_lines(key, statistic, drawn=drawn)
        yield from self.remarks()

    def remarks(self) -> Iterator[Line]:
        for check in self.expectations:
            held = f"{percent(check.held / check.reached)} {_between(check.ci95)}"
            held += f" of the {check.reached} runs that reach it" * (check.reached < self.runs)
            failing = "" if check.failing_seed is None else f"; not with seed {check.failing_seed}"
            yield Line(f"Line {check.line}, `{check.text}`, holds in {held}{failing}.", "due")
        for each in self.refusals:
            runs = f"{counted(each.runs, 'run')} ({percent(each.runs / self.runs)})"
            yield Line(f"Line {each.line}, `{each.command}`, is refused in {runs}.", "grave")
            yield Line(f"With seed {each.seed}: {each.reason}.", "event", 2)
        if self.refusals:
            yield Line("A refused run stops there, and its sheets count as they stood.", "quiet")


def _between(interval: Interval, show: Callable[[float], str] = percent) -> str:
    return f"[{show(interval[0])} to {show(interval[1])}]"


def _share(label: str, share: Share) -> str:
    return f"{label}: {percent(share.share)} {_between(share.ci95)}, as with seed {share.seed}"


def _statistic_lines(key: str, statistic: Statistic, *, drawn: bool) -> Iterator[Line]:
    if statistic.words:
        for word in statistic.words:
            yield Line(_share(f"{key} {word.value}", word), "event", 2)
    elif statistic.is_chance:
        yield Line(_share(key, statistic.values[-1]), "event", 2)
    else:
        assert statistic.mean is not None and statistic.ci95 is not None
        mean = f"mean {number(statistic.mean)} {_between(statistic.ci95, number)}"
        ends = (statistic.values[0], statistic.values[-1])
        span = " to ".join(f"{end.value} (seed {end.seed})" for end in ends)
        yield Line(f"{key}: {mean}, median {statistic.median}, from {span}", "event", 2)
        if drawn and len(statistic.values) > 2:
            bars = [Bar(int(each.value), each.share) for each in statistic.values]
            yield from bar_lines(bars, 3, _BARS)


def _sheets(tally: Tally, veil: Callable[[str], str]) -> dict[str, dict[str, Any]]:
    sheets: dict[str, dict[str, Any]] = {}
    for kind, *about in tally:
        if kind in (NUMBER, WORD):
            name, key = map(str, about)
            # Every sheet has this key, so it tells in how many runs they were in play.
            runs = sum(seen.runs for seen in tally[NUMBER, name, "hidden"].values())
            words = {veil(word): seen for word, seen in tally.get((WORD, name, key), {}).items()}
            statistic = summarize(tally.get((NUMBER, name, key), {}), words, runs)
            sheet, (field, dot, row) = sheets.setdefault(name, {}), key.partition(".")
            if dot:
                sheet.setdefault(field, {})[veil(row)] = statistic
            else:
                sheet[field] = statistic
    return sheets


def _expectations(plan: Plan, tally: Tally) -> Iterator[Expectation]:
    for index, step in enumerate(plan.steps):
        if results := tally.get((EXPECTED, index)):
            reached, failed = sum(seen.runs for seen in results.values()), results.get(False)
            held = reached - (failed.runs if failed else 0)
            seed = failed.seed if failed else None
            yield Expectation(step.line, step.text, reached, held, wilson(held, reached), seed)


def conclude(
    plan: Plan, tally: Tally, first_seed: int, runs: int, veil: Callable[[str], str]
) -> Simulation:
    """`veil` keeps from the players any hidden name in a word."""
    refusals = tuple(
        Refusal(*plan.steps[index][:2], count, seed, veil(str(play(plan, seed, {})[1])))
        for index, (count, seed) in sorted(tally.get((REFUSED,), {}).items())
    )
    sheets, state = _sheets(tally, veil), play(plan, first_seed, {})[0].state
    steady = {
        name: veil(listed(plan.ruleset.brief(who, state.settings)))
        for name, who in state.characters.items()
        if not any(statistic.varies for statistic in flattened(sheets[name]).values())
    }
    refused, time = sum(each.runs for each in refusals), summarize(tally[TIME,], {}, runs)
    checks = tuple(_expectations(plan, tally))
    name = plan.ruleset_name
    return Simulation(name, runs, first_seed, refused, refusals, checks, time, sheets, steady)
