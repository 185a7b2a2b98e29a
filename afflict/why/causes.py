"""Following findings back through their causes to the commands, and telling each as a step."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.dice import show_roll
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.events.errors import DamagedLog
from afflict.events.event import About, Dice, Event, Rolled
from afflict.events.shared import AmountRolled, Forced
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.reading.view import View
from afflict.why.citations import Citations
from afflict.why.explanation import Role, Step, shown_value
from afflict.why.search import Gap, Search
from afflict.why.timing import Timing
from afflict.why.watch import Finding

MOST_ENTRIES_FOLLOWED = 200
"""Along the chains of causes. A chain goes on for as long as an infection does."""
_ENDS_OF_A_CHAIN = 5
_LONGEST_COMMAND = 200
_MOST_FACES = 40


class _Link(NamedTuple):
    ref: Ref
    rules: tuple[str, ...]
    """Its own rule, then those of the silent events, such as timers, that led to it."""


class Story:
    def __init__(
        self, view: View, citations: Citations, timing: Timing, *, everything: bool
    ) -> None:
        self.shortened: set[Ref] = set()
        """The steps before which some were left out."""
        self._view = view
        self._citations = citations
        self._timing = timing
        self._everything = everything
        self._entry = lru_cache(maxsize=64)(view.history.entry)
        self._shown = lru_cache(maxsize=64)(self._project)
        self._links: dict[Ref, _Link] = {}
        self._followed: set[Ref] = set()

    def steps(self, search: Search) -> Iterator[Step]:
        found = self._link(search.findings)
        for ref in search.thinned & found.keys():
            self.shortened.add(self._start_of_scene(ref))
        gaps = sorted(search.gaps, key=lambda gap: gap.last, reverse=True)
        time_ms, after_gap = 0, False
        for number, refs in groupby(sorted(self._links), key=lambda ref: ref[0]):
            command = self._view.projection.entry(self._entry(number)).command
            if len(command) > _LONGEST_COMMAND:
                command = f"{command[:_LONGEST_COMMAND]}…"
            told = list(refs)
            for ref in sorted({*told, *self._premises(number, told)}):
                while gaps and gaps[-1].last < ref:
                    yield _summary(gaps.pop(), time_ms)
                link = self._links.get(ref) or _Link(ref, (self._event(ref).rule,))
                after_gap |= ref in self.shortened
                for step in self._tell(link, found.get(ref), command):
                    yield replace(step, after_gap=after_gap)
                    time_ms, after_gap = step.time_ms, False
        yield from (_summary(gap, time_ms) for gap in reversed(gaps))

    def _link(self, findings: list[Finding]) -> dict[Ref, Finding]:
        """Follow back each finding that bore on the value, and give those."""
        changes = [each for each in findings if each.role == "change"]
        for change in changes:
            self._follow(change.ref, brief=False)
        # Statuses follow from every type of poison, but only those that brought some matter.
        shown = filter(None, (self._shown(number)[index] for number, index in self._links))
        keys = (key for event in shown for key in event.sheet_keys())
        rows = set(map(_row, keys)) - {""}
        others = [each for each in findings if each.role != "change" and _matters(each, rows)]
        for other in others:
            self._follow(other.ref, brief=other.missed is not None)
        found = {each.ref: each for each in (*others, *changes)}
        for ref in found.keys() - self._links.keys():
            self._links[ref] = _Link(ref, (self._rule(ref),))
        return found

    def _start_of_scene(self, ref: Ref) -> Ref:
        """A gap is marked before all that happens at an instant, not after a roll."""
        time_ms = self._event(ref).time_ms
        same_entry = (each for each in self._links if each[0] == ref[0])
        return min(each for each in same_entry if self._event(each).time_ms == time_ms)

    def _premises(self, number: int, told: list[Ref]) -> Iterator[Ref]:
        """What a command rested on and no event cites: the GM's leave, or dice as its amount."""
        entry = self._entry(number)
        rolls_amounts = entry.identity and entry.command.partition(" ")[0] not in ("add", "set")
        if rolls_amounts or "force=yes" in entry.command:
            names = {each.who for each in map(self._event, told) if isinstance(each, About)}
            for index, event in enumerate(islice(entry.events, told[-1][1])):
                is_amount = rolls_amounts and isinstance(event, AmountRolled) and event.who in names
                if is_amount or isinstance(event, Forced):
                    yield number, index

    def _event(self, ref: Ref) -> Event:
        events = self._entry(ref[0]).events
        if not 0 <= ref[1] < len(events):
            raise DamagedLog(f"the log was edited: entry {ref[0]} lacks an event cited as a cause")
        return events[ref[1]]

    def _project(self, number: int) -> Sequence[Event | None]:
        return self._view.projection.events(self._entry(number))

    def _rule(self, ref: Ref) -> str:
        shown = self._shown(ref[0])[ref[1]]
        return shown.rule if shown else UNSEEN_CAUSE.id

    def _causes(self, ref: Ref) -> Iterator[Ref]:
        """An event and all that led to it, as far as the reader may trace it."""
        while True:
            event, shown = self._event(ref), self._shown(ref[0])[ref[1]]
            if shown:
                yield ref
            out_of_sight = shown.rule == UNSEEN_CAUSE.id if shown else event.tell()
            if out_of_sight or event.cause is None:
                return
            ref = event.cause

    def _follow(self, start: Ref, *, brief: bool) -> None:
        """A `brief` chain is someone else's story, and keeps only its two ends."""
        chain: list[_Link] = []
        entries, whole = set[int](), True
        for ref in self._causes(start):
            if ref in self._followed:
                whole = False
                break
            if len(entries) >= MOST_ENTRIES_FOLLOWED and not self._everything:
                self.shortened.add(chain[-1].ref)
                whole = False
                break
            self._followed.add(ref)
            entries.add(ref[0])
            rule = self._rule(ref)
            if not chain or (self._shown(ref[0])[ref[1]] or self._event(ref)).tell():
                chain.append(_Link(ref, (rule,)))
                if len(chain) > 4 * _ENDS_OF_A_CHAIN and not self._everything:
                    del chain[_ENDS_OF_A_CHAIN]  # The middle is never told.
            elif rule not in chain[-1].rules:
                chain[-1] = _Link(chain[-1].ref, (*chain[-1].rules, rule))
        if brief and not self._everything:
            del chain[1 : -1 if whole else None]
        elif len(chain) > 2 * _ENDS_OF_A_CHAIN + 2 and not self._everything:
            self.shortened.add(chain[_ENDS_OF_A_CHAIN - 1].ref)
            del chain[_ENDS_OF_A_CHAIN:-_ENDS_OF_A_CHAIN]
        self._links |= {link.ref: link for link in chain}

    def _tell(self, link: _Link, finding: Finding | None, command: str) -> Iterator[Step]:
        number, index = ref = link.ref
        shown, time_ms = self._shown(number)[index], self._event(ref).time_ms
        role: Role = finding.role if finding and not finding.missed else "cause"
        told = [(shown, link.rules, role)] if shown or role == "change" else []
        if finding and finding.missed:
            told.append((finding.missed, (finding.missed.rule,), "spared"))
        for event, rules, role in told:
            yield Step(
                entry=number,
                command=command,
                time_ms=time_ms,
                role=role,
                text=_sentence(event),
                dice=_faces(event.dice) if isinstance(event, Rolled) else "",
                value=finding and finding.value,
                rules=self._citations.of_event(event, rules, ref) if event else (),
                after_gap=False,
                event=None if self._view.player else ref,
                before=finding and finding.before,
                when=self._timing.when(number, time_ms),
            )


def _matters(finding: Finding, rows: set[str]) -> bool:
    return not rows or not finding.keys or any(_row(key) in {"", *rows} for key in finding.keys)


def _row(key: str) -> str:
    return folded(key).partition(".")[2]


def _sentence(event: Event | None) -> str:
    if event is None:
        return "Something unseen changes it."
    return event.tell() or f"{event.tag.replace('_', ' ').capitalize()}."


def _summary(gap: Gap, time_ms: int) -> Step:
    last, before, after = gap.last[0], shown_value(gap.before), shown_value(gap.after)
    entries = f"entry {last}" if gap.first == last else f"entries {gap.first} to {last}"
    if gap.searched or gap.before != gap.after:
        text = f"Changes in {entries} are left out here: they take it from {before} to {after}."
    else:
        text = f"It is {after} both before and after {entries}; any changes there are left out."
    return Step(last, "", time_ms, "summary", text, "", gap.after, (), False, None, gap.before)


def _faces(dice: Dice) -> str:
    if dice.called:
        return f"={dice.called.result} (typed as a result, with no faces given)"
    return " vs ".join(map(_pool, dice.faces, dice.thrown))


def _pool(faces: tuple[int, ...], typed: bool) -> str:
    if not faces:
        return "none shown"
    more = "…" if len(faces) > _MOST_FACES else ""
    return f"{show_roll((faces[:_MOST_FACES],))}{more} ({'typed' if typed else 'seeded'})"
