"""Someone's afflictions as a chain of chances: from each moment, every way that the dice can go.

`course` says what a save or a stage leads to, here as in play. This module keeps the clocks, and
counts every face where the interpreter would roll one.
"""

from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.chances import Budget
from afflict.events.daytime import day_and_time, game_time
from afflict.events.wording import DAY_MS
from afflict.rulesets.d20 import course
from afflict.rulesets.d20.course import Progress, Step
from afflict.rulesets.d20.interpreter import takes_toll
from afflict.rulesets.d20.kinds import TURNS, Span, When
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION, Effect
from afflict.rulesets.d20.odds.chains import Chain, End, Move, Place
from afflict.rulesets.d20.odds.series import CERTAIN, Arithmetic, Series
from afflict.rulesets.d20.odds.throws import Throws
from afflict.rulesets.d20.state import ACTIVE, HELPLESS, INCUBATING, Case, Creature, Dose, World

_STEPS_A_MOVE = 100_000


class Due(IntEnum):
    DELAY = 0
    ONSET = 1
    RUNS_OUT = 2
    STAGE = 3
    TOLL = 4
    SAVE = 5
    REST = 6


class Timer(NamedTuple):
    after_ms: int
    what: Due
    case: int
    """Its place among the cases."""


class Running(NamedTuple):
    """The part of a case that changes."""

    phase: str
    progress: Progress = Progress()
    failed_badly: bool = False
    held: int = 0


class Moment(NamedTuple):
    """All that bears on what happens next, but for the hit points."""

    cases: tuple[Running | None, ...]
    exhaustion: int
    timers: tuple[Timer, ...]
    """In the order in which they fire."""
    of_day_ms: int | None
    """None once every daily clock is running, so that moments a day apart are one."""

    def having(self, place: int, case: Running | None) -> "Moment":
        return Moment((*self.cases[:place], case, *self.cases[place + 1 :]), *self[1:])

    def timed(self, timers: Iterable[Timer]) -> "Moment":
        ordered = sorted(timers, key=lambda timer: (timer.after_ms, timer.what is Due.REST))
        return Moment(self.cases, self.exhaustion, tuple(ordered), self.of_day_ms)

    def without(self, place: int, *kinds: Due) -> "Moment":
        return self.timed(
            each for each in self.timers if each.case != place or each.what not in kinds
        )


Ways = list[tuple[Moment, Series]]
"""Where the dice may have led, each with its chance and its damage."""


class Model:
    def __init__(self, state: World, who: Creature, cases: Sequence[Case], budget: Budget) -> None:
        self._state, self._who, self._cases = state, who, cases
        self._afflictions = [case.affliction for case in cases]
        self._sums = Arithmetic(budget)
        self.throws = Throws(state, who, self._sums)
        self.place = cache(self._place)

    def present(self, timers: Iterable[Timer]) -> Moment:
        running = (Running(c.phase, c.progress, c.failed_badly, c.held) for c in self._cases)
        of_day_ms = day_and_time(self._state)[1]
        return Moment(tuple(running), self._who.exhaustion, (), of_day_ms).timed(timers)

    def chain(self, first: Moment) -> Chain:
        chain: Chain = {first: self.place(first)}
        places = list(chain.values())
        for place in places:
            for to, _ in place.moves:
                if to not in chain and not isinstance(to, End):
                    places.append(chain.setdefault(to, self.place(to)))
        return chain

    def _place(self, now: Hashable) -> Place:
        assert isinstance(now, Moment)
        if not now.timers:
            return Place(0, [Move(End.ENDLESS, CERTAIN)])
        (wait_ms, what, place), *later = now.timers
        timers = tuple([Timer(after_ms - wait_ms, kind, case) for after_ms, kind, case in later])
        of_day_ms = None if now.of_day_ms is None else (now.of_day_ms + wait_ms) % DAY_MS
        ways = self._fire(Moment(now.cases, now.exhaustion, timers, of_day_ms), what, place)
        self._sums.budget.spend(len(ways) * (_STEPS_A_MOVE + 2_000 * len(timers)))
        moves = [Move(self._settled(after), chances) for after, chances in ways]
        if what is not Due.REST:
            return Place(wait_ms, moves)
        return Place(wait_ms, moves, self._restful(now) and not self._afflictions[place].unhealable)

    def _settled(self, now: Moment) -> Hashable:
        if now.exhaustion == DEADLY_EXHAUSTION:
            return End.DEAD
        if not any(now.cases):
            return End.OVER
        if now.of_day_ms is None or any(case and case.phase != ACTIVE for case in now.cases):
            return now
        return now._replace(of_day_ms=None)

    def _fire(self, now: Moment, what: Due, place: int) -> Ways:
        affliction, case, ways = self._afflictions[place], now.cases[place], [(now, CERTAIN)]
        assert case is not None
        if what is Due.DELAY:
            return self._first_save(now, place)
        if what is Due.ONSET:
            return self._take_hold(now, CERTAIN, place, case)
        if what is Due.RUNS_OUT:
            return [(self._ended(now, place), CERTAIN)]
        if what is Due.REST:
            return self._rest(now, place)
        if what is Due.TOLL:
            assert affliction.toll is not None
            return self._follow(ways, place, Step(case.progress, (affliction.toll,)))
        if what is Due.SAVE or (affliction.repeat and affliction.repeat.when.moment == "stage end"):
            return self._repeat_save(now, CERTAIN, place)
        return self._follow(ways, place, course.after_stage(affliction, case.progress))

    def _save(self, now: Moment, place: int, dose: Dose) -> dict[tuple[course.Grade, bool], Series]:
        affliction, conditions = self._afflictions[place], list[str]()
        if course.fails_unrolled(affliction.save, HELPLESS):
            for case, running in zip(self._cases, now.cases, strict=True):
                if running:
                    phase, (stage, _), badly, _ = running
                    later = replace(case, phase=phase, stage=stage, failed_badly=badly)
                    conditions += later.conditions(self._who.immune)
        return self.throws.save(affliction, dose, now.exhaustion, tuple(conditions))

    def _first_save(self, now: Moment, place: int) -> Ways:
        affliction, dose, ways = self._afflictions[place], self._cases[place].dose, Ways()
        assert dose is not None
        for (grade, badly), chances in self._save(now, place, dose).items():
            case = Running(INCUBATING, Progress(course.first_stage(affliction, grade)), badly)
            if grade.passed:
                if affliction.half and affliction.damage:
                    half = self.throws.damage(affliction.damage, saved=True)
                    chances = self._sums.both(chances, half)
                ways.append((now.having(place, None), chances))
            elif affliction.onset:
                caught = [(now.having(place, case), chances)]
                ways += self._start_for(caught, place, Due.ONSET, affliction.onset)
            else:
                ways += self._take_hold(now, chances, place, case)
        return ways

    def _take_hold(self, now: Moment, chances: Series, place: int, case: Running) -> Ways:
        affliction = self._afflictions[place]
        ways = [(now.having(place, case._replace(phase=ACTIVE)), chances)]
        step = course.taking_hold(affliction, case.progress.stage)
        if not course.lingers(affliction, self._who.immune):
            step = Step(None, step.effects)
        elif affliction.lasts:
            ways = self._start_for(ways, place, Due.RUNS_OUT, affliction.lasts)
        return self._follow(ways, place, step)

    def _repeat_save(self, now: Moment, before: Series, place: int) -> Ways:
        affliction, case, ways = self._afflictions[place], now.cases[place], Ways()
        assert affliction.repeat is not None and case is not None
        dose = Dose("", "", affliction.repeat.dc or self._cases[place].dc)
        for (grade, _), chances in self._save(now, place, dose).items():
            step = course.after_save(affliction, case.progress, grade)
            ways += self._follow([(now, self._sums.both(before, chances))], place, step)
        return ways

    def _restful(self, now: Moment) -> bool:
        cases = zip(now.cases, self._afflictions, strict=True)
        return not any(case and case.phase == ACTIVE and each.spoils_rest for case, each in cases)

    def _rest(self, now: Moment, place: int) -> Ways:
        """Rests are modelled for one affliction alone, since a forecast assumes none."""
        toll, repeat = self._afflictions[place].toll, self._afflictions[place].repeat
        now = now.timed([*now.timers, Timer(DAY_MS, Due.REST, place)])
        if now.exhaustion and self._restful(now):
            now = self._tired(now, place, -1, sum(case.held for case in now.cases if case))
        case, ways = now.cases[place], [(now, CERTAIN)]
        if not case or case.phase != ACTIVE:
            return ways
        if toll and toll.when.moment == "rest":
            ways = self._follow(ways, place, Step(case.progress, (toll,)))
        if repeat and repeat.when.moment == "rest":
            going = [way for way in ways if self._has(way[0], place)]
            ways = [way for way in ways if way not in going]
            ways += [after for way in going for after in self._repeat_save(*way, place)]
        return ways

    def _has(self, now: Moment, place: int) -> bool:
        return now.cases[place] is not None and now.exhaustion < DEADLY_EXHAUSTION

    def _follow(self, ways: Ways, place: int, step: Step) -> Ways:
        affliction, followed = self._afflictions[place], Ways()
        if step.progress and step.new_stage:
            ways = [(now.without(place, Due.STAGE), chances) for now, chances in ways]
            if lasts := affliction.stage[step.progress.stage - 1].lasts:
                ways = self._start_for(ways, place, Due.STAGE, lasts)
        for now, chances in ways:
            for effect in step.effects:
                if self._has(now, place):
                    now, chances = self._suffer(now, chances, place, effect)
            if (case := now.cases[place]) is None or not self._has(now, place):
                followed.append((now, chances))
            elif step.progress:
                now = now.having(place, Running(ACTIVE, step.progress, *case[2:]))
                followed += self._schedule(now, chances, place)
            else:
                followed.append((self._ended(now, place), chances))
        return followed

    def _suffer(
        self, now: Moment, chances: Series, place: int, effect: Effect
    ) -> tuple[Moment, Series]:
        if effect.damage:
            chances = self._sums.both(chances, self.throws.damage(effect.damage, saved=False))
        if effect.exhaustion:
            cases = zip(now.cases, self._afflictions, strict=True)
            held = sum(case.held for case, each in cases if case and each.binds_exhaustion)
            now = self._tired(now, place, effect.exhaustion, held)
        return now, chances

    def _tired(self, now: Moment, place: int, change: int, held: int) -> Moment:
        level = now.exhaustion
        if change < 0 or "exhaustion" not in self._who.immune:
            level = course.exhaustion_after(level, change, held)
        gained, now = max(level - now.exhaustion, 0), now._replace(exhaustion=level)
        for other, affliction in enumerate(self._afflictions):
            if (case := now.cases[other]) and affliction.holds_exhaustion:
                holds = case.held + gained if other == place else case.held
                now = now.having(other, case._replace(held=min(holds, level)))
            if case and case.phase == ACTIVE and affliction.ends_with_exhaustion and not level:
                now = self._ended(now, other)
        return now

    def _ended(self, now: Moment, place: int) -> Moment:
        case, after = now.cases[place], now.without(place, *Due).having(place, None)
        if case and case.held and self._afflictions[place].binds_exhaustion:
            return self._tired(after, place, -case.held, 0)
        return after

    def _schedule(self, now: Moment, chances: Series, place: int) -> Ways:
        affliction, ways = self._afflictions[place], [(now, chances)]
        running = [what for _, what, case in now.timers if case == place]
        toll, repeat = affliction.toll, affliction.repeat
        if toll and Due.TOLL not in running and takes_toll(self._who, toll):
            ways = self._start(ways, place, Due.TOLL, toll.when, now.of_day_ms)
        if repeat and Due.SAVE not in running:
            ways = self._start(ways, place, Due.SAVE, repeat.when, now.of_day_ms)
        return ways

    def _start(self, ways: Ways, place: int, what: Due, when: When, of_day_ms: int | None) -> Ways:
        if when.every:
            return self._start_for(ways, place, what, when.every)
        if when.daily and of_day_ms is not None:
            due_ms = day_and_time(self._state, game_time(self._state, when.moment, 0))[1]
            after_ms = (due_ms - of_day_ms) % DAY_MS or DAY_MS
        elif when.daily or when.moment in TURNS:
            after_ms = DAY_MS if when.daily else self._state.settings.round_length
        else:
            return ways
        timer = Timer(after_ms, what, place)
        return [(now.timed([*now.timers, timer]), chances) for now, chances in ways]

    def _start_for(self, ways: Ways, place: int, what: Due, span: Span) -> Ways:
        return [
            (
                now.timed([*now.timers, Timer(after_ms, what, place)]),
                self._sums.both(before, chances),
            )
            for now, before in ways
            for after_ms, chances in self.throws.lengths(span)
        ]
