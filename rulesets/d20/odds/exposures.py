"""The odds of one exposure, with all that follows from it."""

from fractions import Fraction

from msgspec.structs import replace

from afflict.engine.chances import Budget, Case, Distribution, Figure, TooLarge, fraction_steps
from afflict.events.daytime import clock, day_and_time, next_time
from afflict.events.wording import DAY_MS, counted
from afflict.rulesets.d20 import state as d20
from afflict.rulesets.d20.course import lingers
from afflict.rulesets.d20.odds.chains import Chain, Totals, totals, with_hit_points
from afflict.rulesets.d20.odds.durations import durations
from afflict.rulesets.d20.odds.moments import Due, Model, Timer
from afflict.rulesets.d20.odds.timeline import Timeline

_TAIL = 1e-4
"""A duration with no bound is drawn until less than this is left."""
_STEPS_FOR_BARS = 10**9


class Exposure:
    """A victim whose `hp` is 0 is one with no limit of hit points."""

    def __init__(
        self, state: d20.World, who: d20.Creature, name: str, dose: d20.Dose, budget: Budget
    ) -> None:
        case = d20.Case(name, dose.definition, dc=dose.dc, dose=dose)
        self._affliction = affliction = case.affliction
        if affliction.delay and affliction.delay.daily:
            state = replace(state, time_ms=next_time(state, affliction.delay.moment, state.time_ms))
        self._state, self._who, self._hp, self._budget = state, who, who.hp or None, budget
        self._whens = [each.when for each in (affliction.toll, affliction.repeat) if each]
        self._rests = any(when.moment == "rest" for when in self._whens)
        self._model = Model(state, who, [case], budget)
        rests = [Timer(DAY_MS, Due.REST, 0)] if self._rests else []
        self._first = self._model.present([Timer(0, Due.DELAY, 0), *rests])
        saves = self._model.throws.save(affliction, dose, who.exhaustion).items()
        failures = [chances for (grade, _), chances in saves if not grade.passed]
        self._caught = Fraction(
            sum(f.ways[0] for f in failures), failures[0].total if failures else 1
        )
        self._lingers = bool(affliction.onset) or lingers(affliction, who.immune)
        self._figures = {"catch_chance": Figure.chance("chance of catching it", self._caught)}
        self._distributions: dict[str, Distribution] = {}
        self._notes: list[str] = []

    def case(self, days: int | None, *, detailed: bool) -> Case:
        """Over so many days, or else to the end. Only a `detailed` one has distributions."""
        chain, hp, effects = self._model.chain(self._first), self._hp, [*self._affliction.effects()]
        harms = any(each.damage for each in effects)
        if hp and harms and any(place.heals for place in chain.values()):
            chain, hp = with_hit_points(chain, hp, self._budget), None
        if days is None:
            found = totals(chain, hp, self._budget)
        else:
            found = Timeline.of(chain, hp, self._budget, by_damage=True).totals(days * DAY_MS)
        self._figures["mean_damage"] = Figure.mean("mean damage", found.mean_damage)
        if self._hp and harms:
            self._figures["down_chance"] = Figure.chance("chance of going down", found.down)
        if any(each.exhaustion > 0 for each in effects):
            self._figures["death_chance"] = Figure.chance("chance of dying", found.dead)
        if self._lingers:
            self._report_duration(found, days)
        if detailed and harms:
            self._draw_damage(chain, hp, found)
        if detailed and self._lingers and self._caught and not found.endless and days is None:
            self._draw_duration(chain, hp if harms else None)
        self._note_assumptions()
        given = {"save": self._who.save[self._affliction.save]}
        never_ends = days is None and bool(found.endless)
        return Case(given, self._figures, never_ends, self._distributions, tuple(self._notes))

    def _report_duration(self, found: Totals, days: int | None) -> None:
        mean_ms = found.mean_ms and found.mean_ms / self._caught
        label = "mean time that it lasts, once caught"
        self._figures["mean_duration_ms"] = Figure.mean(label, mean_ms, is_time=True)
        if days is not None:
            label = f"chance of still having it after {counted(days, 'day')}"
            self._figures["lasting_chance"] = Figure.chance(label, found.endless)
        elif found.endless:
            self._notes.append("It may never end by itself.")

    def _draw_damage(self, chain: Chain, hp: int | None, found: Totals) -> None:
        """Damage with no bound is drawn up to four times what those who catch it can expect."""
        damage, end = found.damage, hp
        if damage is None:
            if not found.mean_damage:
                return
            end = int(4 * found.mean_damage / (self._caught or 1)) + 1
            try:
                damage = totals(chain, end, Budget(_STEPS_FOR_BARS)).damage
            except TooLarge:
                return
        assert damage is not None
        ways, total = damage.ways, damage.total
        self._budget.spend(len(ways) * fraction_steps(total.bit_length()))
        counts = [*enumerate(ways), (end or 0, total - sum(ways))]
        drawn = Distribution.counted("damage", counts, total)
        self._distributions["damage"] = drawn if end == hp else _with_tail(drawn)

    def _draw_duration(self, chain: Chain, hp: int | None) -> None:
        budget, negligible = Budget(_STEPS_FOR_BARS), _TAIL * float(self._caught)
        try:
            stops, going = durations(chain, hp, negligible, budget)
        except TooLarge:
            self._notes.append("The durations are too many to draw.")
            return
        stops[0] -= 1 - self._caught
        stops[max(stops)] += going
        chances = ((after_ms, chance / self._caught) for after_ms, chance in stops.items())
        drawn = replace(Distribution.exactly("duration, once caught", chances), is_time=True)
        self._distributions["duration_ms"] = _with_tail(drawn) if going else drawn

    def _note_assumptions(self) -> None:
        affliction, notes = self._affliction, self._notes
        if affliction.delay:
            notes.append("Time is counted from when it strikes.")
        elif any(when.daily for when in self._whens):
            notes.append(f"The exposure is taken to be at {clock(day_and_time(self._state)[1])}.")
        if self._rests:
            notes.append("Each day from the exposure is taken to end with a long rest.")
        if affliction.fit or any(when.moment == "damage" for when in self._whens):
            notes.append("What other damage would set off is left out.")
        if self._lingers and "down_chance" in self._figures:
            notes.append("It is followed until it ends, or until the victim is down.")
        if self._who.name:
            who = self._who
            notes.append(
                f"{who.name} is taken at {who.hp} hit points, with nothing else to suffer."
            )


def _with_tail(distribution: Distribution) -> Distribution:
    *others, last = distribution.outcomes
    return replace(distribution, outcomes=(*others, replace(last, or_more=True)))
