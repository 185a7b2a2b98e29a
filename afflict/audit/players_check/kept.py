"""Holding an export against an earlier one that the player kept."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from afflict.audit.export.jsonl import Record
from afflict.audit.lines import BadExport
from afflict.audit.players_check.record import Line, PlayersRecord
from afflict.audit.players_check.trust import Matter, Trust
from afflict.audit.verdict import Flaw
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrecy import is_shared
from afflict.events.event import names_a_character
from afflict.events.shared import TimerCancelled, TimerFired, TimerSet
from afflict.reading.stand_ins import SOMEONE, STAND_INS

_STAND_IN_TAGS = {kind.__struct_config__.tag for kind in STAND_INS}
_TIMING = (TimerSet, TimerFired, TimerCancelled)
_WITHHELD: tuple[object, ...] = ("", [], SOMEONE)
_SHORTENED = ("order", "names", "initiative", "secret")
"""These fields lose parts when someone is hidden, or their numbers become secret."""


class KeptExport:
    """Hiding and revealing reach into the past, so one entry may honestly be shown in two ways."""

    def __init__(self, record: PlayersRecord, ruleset: AnyRuleset, trust: Trust) -> None:
        self._causes = {tag: kind.cause_fields for tag, kind in ruleset.event_types.items()}
        self._restated = {
            tag
            for tag, kind in ruleset.event_types.items()
            if not is_shared(kind) or issubclass(kind, _TIMING)
        }
        self._record, self._trust = record, trust
        self._lines = record.entries()
        self.compared = 0
        self._revealed: set[str] = set()
        self._renames: list[tuple[str, str]] = []

    def foresee(self, line: Line) -> None:
        """Takes every line before any is checked, to learn whose secret effects come to light."""
        for event in line.events:
            who = str(event.get("who"))
            if event.get("type") == "renamed":
                self._renames.append((who, str(event.get("to"))))
            elif event.get("type") == "revealed" and who not in self._revealed:
                self._revealed.add(who)
                for old, new in reversed(self._renames):
                    if new in self._revealed:
                        self._revealed.add(old)

    def _next(self) -> Line | None:
        try:
            return next(self._lines, None)
        except Flaw as flaw:
            number = self._record.last_read
            raise BadExport(f"entry {number} of the kept export {flaw.problem}") from flaw

    def check(self, line: Line, in_sight: Callable[[str], bool]) -> None:
        kept = self._next()
        if kept is None:
            return
        self.compared += 1
        if (kept.hash, kept.restores) != (line.hash, line.restores):
            raise Flaw("is not the one in the kept export: it was rewritten, or amended")
        if (kept.events, kept.nonce) == (line.events, line.nonce):
            return
        then, now = self._by_subject(kept), self._by_subject(line)
        for subject, events in then.items():
            if subject[1] in self._revealed and self._may_be_restated(subject[0], events[0]):
                # A revealed dose changes the totals that were shown around it.
                if not _appear_in(events, iter(now[subject])):
                    self._trust.note(Matter.SHOWN_OTHERWISE, line.entry)
            elif len(now[subject]) < len(events):
                if _must_still_show(events, in_sight):
                    raise Flaw("has lost an event that the kept export has")
            elif not _appear_in(_pinned(events, in_sight), iter(now[subject])):
                raise Flaw("has other results than in the kept export")
        if (len(kept.events), kept.nonce) != (len(line.events), line.nonce):
            self._trust.note(Matter.SHOWN_OTHERWISE, line.entry)

    def _may_be_restated(self, tag: str, event: Record) -> bool:
        return tag in self._restated and not isinstance(event.get("dice"), dict)

    def finish(self) -> None:
        if self._next():
            raise Flaw("is missing, and the kept export has it")

    def _by_subject(self, line: Line) -> dict[tuple[str, str], list[Record]]:
        """Each event without what it says of its cause, which is withheld or shown with that."""
        events = defaultdict(list)
        for event in line.events:
            if (tag := str(event.get("type"))) not in _STAND_IN_TAGS:
                cause = dict.fromkeys(("rule", *self._causes.get(tag, ())), "")
                events[tag, str(event.get("who"))].append(event | cause)
        return events


def _must_still_show(events: list[Record], in_sight: Callable[[str], bool]) -> bool:
    names = [
        name
        for event in events
        for field, value in event.items()
        if names_a_character(field) or field == "after"
        for name in (value if isinstance(value, list) else [value])
        if isinstance(name, str)
    ]
    # An idle remedy is withheld again if a reveal is undone.
    return events[0].get("type") != "spared" and all(map(in_sight, filter(None, names)))


def _pinned(events: list[Record], in_sight: Callable[[str], bool]) -> list[Record]:
    """Without those that came from someone now hidden, which have given way to a stand-in."""
    return [each for each in events if "source" not in each or in_sight(str(each["source"]))]


def _appear_in(events: list[Record], later: Iterator[Record]) -> bool:
    """Whether each comes again in its order, among any that have been revealed since."""
    return all(any(_same_facts(event, other) for other in later) for event in events)


def _same_facts(then: object, now: object) -> bool:
    if then in _WITHHELD or now in _WITHHELD:
        return True
    if isinstance(then, dict) and isinstance(now, dict):
        shared = then.keys() & now.keys()
        if "faces" in shared and [] in (*then["faces"][:1], *now["faces"][:1]):
            shared.discard("typed")  # It says how the first pool was thrown, which is withheld.
        return all(key in _SHORTENED or _same_facts(then[key], now[key]) for key in shared)
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_same_facts, then, now))
    return then == now
