"""`expect` lines: checks that make no entry and change nothing."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from afflict.engine.language.durations import Duration
from afflict.engine.language.kinds import YES_NO, Amount, Kind, Number
from afflict.engine.language.late import Several
from afflict.engine.language.names import EACH
from afflict.engine.language.nicknames import with_known_names_quoted
from afflict.engine.language.refusals import (
    ExpectationFailed,
    Malformed,
    Refused,
    shortened,
    unknown,
)
from afflict.engine.language.times import CLOCK_TIME
from afflict.engine.language.words import (
    INVISIBLE,
    split_list,
    split_pair,
    split_words,
    tidy,
    unquoted,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import read_key, sheet_of
from afflict.events.daytime import SETTINGS, day_and_time
from afflict.events.event import AnyState
from afflict.events.state import look_up
from afflict.events.wording import MINUTE_MS, SECOND_MS, folded, spoken

USAGE = (
    "expect NAME KEY=VALUE…, expect time=… day=… clock=… round=… turn=…, or expect refused COMMAND"
)

_EXPECT = re.compile(rf"[\s{INVISIBLE}]*expect[{INVISIBLE}]*(?:\s|$)", re.IGNORECASE)
_REFUSED = re.compile(r'expect refused(?: "([^"]*)")?(?: |$)', re.IGNORECASE)
_INTEGER = Number(-(10**18), 10**18)
_TIME = Duration(0)


def is_expectation(line: str) -> bool:
    return _EXPECT.match(line) is not None


def check_line(
    ruleset: AnyRuleset, state: AnyState, line: str, rehearse: Callable[[str], object]
) -> None:
    """Check any `expect` line. `rehearse` decides a command, and forgets it."""
    text = tidy(line)
    if refusal := _REFUSED.match(text):
        _check_refused(rehearse, text[refusal.end() :], refusal[1] or "")
    else:
        _check_state(ruleset, state, text)


def _check_refused(rehearse: Callable[[str], object], command: str, wanted: str) -> None:
    try:
        rehearse(command)
    except Malformed:
        raise
    except Refused as refusal:
        if folded(wanted) not in folded(str(refusal)):
            problem = f'expected a refusal that says "{wanted}", and it says: {refusal}'
            raise ExpectationFailed(problem) from None
    else:
        raise ExpectationFailed(f"expected a refusal, and `{shortened(command)}` is allowed")


def _check_state(ruleset: AnyRuleset, state: AnyState, text: str) -> None:
    """Check a tidy `expect` line about the clock, a character, or each of a group."""
    words = split_words(with_known_names_quoted(text, state))[1:]
    if not words or split_pair(words[0]):
        _check_pairs("", words, partial(_mismatch_on_clock, state))
        return
    who = EACH.read(words.pop(0), state)
    for name in who.members if isinstance(who, Several) else [str(who)]:
        _check_pairs(f"{name} ", words, partial(_mismatch_on_sheet, ruleset, state, name))


def _check_pairs(
    subject: str, words: list[str], mismatch: Callable[[str, str], str | None]
) -> None:
    failures = [
        f"{shortened(key)}={shortened(wanted)}, and it is {found}"
        for key, wanted in _pairs(words)
        if (found := mismatch(key, wanted)) is not None
    ]
    if failures:
        raise ExpectationFailed(f"expected {subject}{'; '.join(failures)}")


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, list[str]]] = []
    for word in words:
        if pair := split_pair(word):
            if not pair[1]:
                raise Malformed(f"{shortened(word)} has no value; write none for an empty list")
            pairs.append((pair[0], [pair[1]]))
        elif pairs and (_TIME.continues(word) or word.lower() in ("am", "pm")):
            pairs[-1][1].append(word)
        else:
            raise Malformed(f'"{shortened(word)}" does not belong here; write {USAGE}')
    if not pairs:
        raise Malformed(f"there is nothing to check; write {USAGE}")
    return [(key, " ".join(parts)) for key, parts in pairs]


def _mismatch_on_clock(state: AnyState, key: str, wanted: str) -> str | None:
    combat = state.combat
    match folded(key):
        case "time":
            return _mismatch_of_kind(_TIME, state.time_ms, "0s" if wanted == "0" else wanted, state)
        case "day":
            return _mismatch(day_and_time(state)[0], wanted, state)
        case "clock":
            now_ms, wanted_ms = day_and_time(state)[1], _time_of_day(wanted, state)
            # The clock is read to the minute, unless seconds are asked about.
            shown_ms = now_ms - now_ms % (SECOND_MS if wanted.count(":") > 1 else MINUTE_MS)
            return None if shown_ms == wanted_ms else CLOCK_TIME.show(now_ms)
        case "round":
            return _mismatch(combat.round if combat else None, wanted, state)
        case "turn":
            return _mismatch(combat.turn if combat else None, wanted, state)
    raise unknown("clock key", key, ("time", "day", "clock", "round", "turn"))


def _time_of_day(word: str, state: AnyState) -> int:
    is_setting = word.lower() in SETTINGS
    return (
        int(getattr(state.settings, word.lower())) if is_setting else CLOCK_TIME.parse(word, state)
    )


def _mismatch_on_sheet(
    ruleset: AnyRuleset, state: AnyState, name: str, typed: str, wanted: str
) -> str | None:
    character = state.characters[name]
    key, value = read_key(ruleset, sheet_of(ruleset, character, state), typed)
    if value is None and key in ruleset.traits:
        ruleset.traits.parse_key(key, state)  # A row may be unset, but not unheard of.
    if key in ruleset.traits and key != "group" and not isinstance(value, int | str | None):
        value = look_up(character, key)
    elif key not in ruleset.traits or key == "group" or value is None or wanted.lower() == "none":
        return _mismatch(value, wanted, state)
    kind = ruleset.traits.kind(key)
    return _mismatch_of_kind(
        _INTEGER if type(kind) in (Number, Amount) else kind, value, wanted, state
    )


def _mismatch_of_kind(kind: Kind[Any], value: object, wanted: str, state: AnyState) -> str | None:
    return None if kind.parse(wanted, state) == value else kind.show(value)


def _mismatch(value: object, wanted: str, state: AnyState) -> str | None:
    """The value as text, if it is not the wanted one. Words compare as sets, numbers in order."""
    if wanted.lower() == "none":
        holds = value is None or value == []
    elif isinstance(value, int):
        holds = (YES_NO if isinstance(value, bool) else _INTEGER).parse(wanted, state) == value
    elif isinstance(value, list) and value and isinstance(value[0], int):
        holds = [_INTEGER.parse(word, state) for word in split_list(wanted)] == value
    elif isinstance(value, list):
        holds = {folded(unquoted(word)) for word in split_list(wanted)} == set(map(folded, value))
    else:
        holds = set(folded(unquoted(wanted)).split("/")) == set(folded(spoken(value)).split("/"))
    return None if holds else spoken(value)
