"""What a simulation found, as data and as lines."""

from collections.abc import Iterator
from typing import Any

from afflict.engine.chances import percent
from afflict.engine.sheets import flattened
from afflict.events.event import AnyState, Frozen
from afflict.events.wording import counted, duration, listed
from afflict.odds.bars import Bar, bar_lines, number
from afflict.reading.narration import Line
from afflict.simulate.endings import EXPECTED, PASSED_OVER, REFUSED, TIME, Stop, play
from afflict.simulate.fight_results import FightResult, fight_result
from afflict.simulate.fights import FIGHT_LINE
from afflict.simulate.plan import Plan
from afflict.simulate.statistics import (
    Interval,
    Statistic,
    interval_text,
    share_text,
    summarize,
    wilson,
)
from afflict.simulate.tally import IN_PLAY, NUMBER, WORD, Tally

_MOST_DRAWN = 8
_BARS = 12
_MOST_PASSED_OVER = 5


class Refusal(Frozen):
    """The runs that stopped at one line. They are left out of every figure."""

    line: int
    command: str
    """Empty for a refusal in the fight that follows the script."""
    runs: int
    seed: int
    reason: str
    """As given in the run with that seed."""


class PassedOver(Frozen):
    """The runs in which whoever was to act at one line could not."""

    line: int
    command: str
    runs: int
    seed: int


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
    passed_over: tuple[PassedOver, ...]
    expectations: tuple[Expectation, ...]
    time: Statistic
    characters: dict[str, dict[str, Any]]
    """A `Statistic` for each key of each sheet, nested as the sheets are."""
    steady: dict[str, str]
    """The condition of those who end every run alike."""
    fight: FightResult | None
    notes: tuple[str, ...]

    def statistics(self) -> Iterator[tuple[str, str, Statistic]]:
        """Each character's name with each dotted key."""
        for name, sheet in self.characters.items():
            yield from ((name, key, statistic) for key, statistic in flattened(sheet).items())

    def headline(self) -> Iterator[tuple[str, str, Statistic]]:
        """What the report and the charts show: the figures of the fight, or else of the sheets."""
        return self.fight.statistics() if self.fight else self.statistics()

    def lines(self) -> Iterator[Line]:
        yield from self.left_out()
        if self.refused == self.runs:
            return
        runs = f"{counted(self.runs - self.refused, 'run')}, from seed {self.first_seed}"
        yield Line(f"{runs}; 95% intervals in brackets.", "command", 0)
        yield from self.fight.lines() if self.fight else self._sheet_lines()
        yield from self.remarks()
        yield from (Line(note, "quiet") for note in self.notes)

    def _sheet_lines(self) -> Iterator[Line]:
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

    def left_out(self) -> Iterator[Line]:
        if not self.refused:
            return
        if self.refused == self.runs:
            yield Line("Every run was refused, so there are no figures.", "grave", 0)
        else:
            part = f"{self.refused} of {self.runs} runs ({percent(self.refused / self.runs)})"
            yield Line(f"Left out of the figures: {part}, which ended on a refusal.", "grave", 0)
        for each in self.refusals:
            where = f"Line {each.line}, `{each.command}`," if each.command else "The fight"
            yield Line(f"{where} is refused in {counted(each.runs, 'run')}.", "grave")
            yield Line(f"With seed {each.seed}: {each.reason}.", "event", 2)

    def remarks(self) -> Iterator[Line]:
        for check in self.expectations:
            held = f"{percent(check.held / check.reached)} {interval_text(check.ci95)}"
            failing = "" if check.failing_seed is None else f"; not with seed {check.failing_seed}"
            yield Line(f"Line {check.line}, `{check.text}`, holds in {held}{failing}.", "due")
        for each in self.passed_over[:_MOST_PASSED_OVER]:
            part = percent(each.runs / (self.runs - self.refused))
            text = f"Line {each.line}, `{each.command}`, is passed over in {part} of the runs."
            yield Line(text, "quiet")
        if more := len(self.passed_over[_MOST_PASSED_OVER:]):
            yield Line(f"The same befalls {counted(more, 'later line')}.", "quiet")


def _statistic_lines(key: str, statistic: Statistic, *, drawn: bool) -> Iterator[Line]:
    if statistic.words:
        for word in statistic.words:
            yield Line(share_text(f"{key} {word.value}", word), "event", 2)
    elif statistic.is_chance:
        yield Line(share_text(key, statistic.values[-1]), "event", 2)
    else:
        assert statistic.mean is not None and statistic.ci95 is not None
        mean = f"mean {number(statistic.mean)} {interval_text(statistic.ci95, number)}"
        ends = (statistic.values[0], statistic.values[-1])
        span = " to ".join(f"{end.value} (seed {end.seed})" for end in ends)
        yield Line(f"{key}: {mean}, median {statistic.median}, from {span}", "event", 2)
        if drawn and len(statistic.values) > 2:
            bars = [Bar(int(each.value), each.share) for each in statistic.values]
            yield from bar_lines(bars, 3, _BARS)


def _sheets(tally: Tally) -> dict[str, dict[str, Any]]:
    sheets: dict[str, dict[str, Any]] = {}
    for kind, *about in tally:
        if kind in (NUMBER, WORD):
            name, key = map(str, about)
            numbers, words = (tally.get((each, name, key), {}) for each in (NUMBER, WORD))
            statistic = summarize(numbers, words, tally[IN_PLAY,][name].runs)
            sheet, (field, dot, row) = sheets.setdefault(name, {}), key.partition(".")
            if dot:
                sheet.setdefault(field, {})[row] = statistic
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


def _refusals(plan: Plan, tally: Tally) -> Iterator[Refusal]:
    for place, (count, seed) in sorted(tally.get((REFUSED,), {}).items()):
        stop = play(plan, plan.begin(seed))
        assert isinstance(stop, Stop)
        line, text = plan.steps[place][:2] if place < len(plan.steps) else (FIGHT_LINE, "")
        yield Refusal(line, text, count, seed, str(stop.refusal))


def _steady(plan: Plan, state: AnyState, sheets: dict[str, dict[str, Any]]) -> dict[str, str]:
    return {
        name: listed(plan.ruleset.brief(who, state.settings))
        for name, who in state.characters.items()
        if not any(statistic.varies for statistic in flattened(sheets[name]).values())
    }


def conclude(plan: Plan, tally: Tally, first_seed: int, runs: int) -> Simulation:
    refusals, times = tuple(_refusals(plan, tally)), tally.get((TIME,), {})
    refused, sheets = sum(each.runs for each in refusals), _sheets(tally)
    steady, fight = {}, None
    if times:
        play(plan, example := plan.begin(next(iter(times.values())).seed))
        steady = _steady(plan, example.state, sheets)
        if plan.fight:
            fight = fight_result(plan.fight, plan.sides, tally, runs - refused)
    passed_over = sorted(tally.get((PASSED_OVER,), {}).items())
    return Simulation(
        plan.ruleset_name,
        runs,
        first_seed,
        refused,
        refusals,
        tuple(PassedOver(*plan.steps[place][:2], *seen) for place, seen in passed_over),
        tuple(_expectations(plan, tally)),
        summarize(times, {}, runs - refused),
        sheets,
        steady,
        fight,
        plan.notes,
    )
