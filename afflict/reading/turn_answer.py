"""The short answer to a command at the table: what changed, who is next and what ails them."""

from collections.abc import Iterator
from itertools import groupby, islice

from afflict.engine.ruleset import AnyRuleset
from afflict.events.combat import RoundStarted, TurnEnded, TurnStarted
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState, Event
from afflict.events.state import Character
from afflict.reading.narration import Line, Sentence, heading, in_short, is_wait, merged, narrate
from afflict.reading.sheets import in_brief, outlook

_MOST_SENTENCES = 24
_PASSING_THE_TURN = (RoundStarted, TurnStarted, TurnEnded)


def answer(entry: Entry, ruleset: AnyRuleset, after: AnyState) -> Iterator[Line]:
    """A line for each character to whom something happened, with no dice pair by pair."""
    if is_wait(entry):
        yield from narrate(entry, ruleset, after, brief=True)
        return
    yield heading(entry)
    events = (each for each in entry.events if not isinstance(each, _PASSING_THE_TURN))
    told = (Sentence(event, text) for event in events if (text := event.tell_briefly()))
    sentences = list(islice(merged(told), _MOST_SENTENCES + 1))
    if len(sentences) > _MOST_SENTENCES:
        yield from in_short(entry, ruleset, after)
    else:
        for _, about_one in groupby(sentences, _subject):
            run = list(about_one)
            grave = any(event.notable and event.alarming for event, _ in run)
            yield Line(" ".join(text for _, text in run), "grave" if grave else "event")
    if not after.combat:
        return
    attacked = entry.command.partition(" ")[0] in ("hit", ruleset.attack)
    if any(map(_passes_the_turn, entry.events)):
        yield from _whose_turn(ruleset, after)
    elif attacked and (follower := _next_up(ruleset, after)):
        yield Line(f"Next up: {follower.name} ({in_brief(ruleset, follower, after)}).", "due")


def _subject(sentence: Sentence) -> object:
    return sentence.event.who if isinstance(sentence.event, About) else sentence


def _passes_the_turn(event: Event) -> bool:
    return isinstance(event, _PASSING_THE_TURN)


def _whose_turn(ruleset: AnyRuleset, state: AnyState) -> Iterator[Line]:
    assert state.combat is not None
    turn = f"Round {state.combat.round}, {state.combat.turn}'s turn"
    who = state.characters.get(state.combat.turn)
    yield Line(f"{turn}: {in_brief(ruleset, who, state)}." if who else f"{turn}.", "summary")
    if who and (due := outlook(ruleset, who, state)):
        yield Line(f"Next for {who.name}: {'; '.join(due)}.", "due")


def _next_up(ruleset: AnyRuleset, state: AnyState) -> Character | None:
    assert state.combat is not None
    combat = state.combat
    names = [*combat.order[combat.place + 1 :], *(combat.next_order or combat.order)]
    cast = (state.characters[name] for name in names)
    return next((who for who in cast if not ruleset.out_of_action(who)), None)
