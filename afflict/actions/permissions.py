"""Who may do what. It is all decided here, and whatever is not allowed by name is refused."""

from afflict.actions.action import Action
from afflict.actions.asker import Asker
from afflict.actions.outcomes import Forbidden
from afflict.engine.language.kinds import NAME, ListOf
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.words import quoted, split_pair, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.wording import folded, listed
from afflict.help import verbs
from afflict.reading.view import View

SPEAKING = ("say", "stir")
_TARGETS = ListOf(NAME, least=1)


def allowed_commands(asker: Asker, ruleset: AnyRuleset) -> list[str]:
    """The verbs of the ruleset's language that someone may use, at least on their turn."""
    if asker.has_gm_powers:
        return verbs(ruleset)
    if asker.seat is None:
        return []
    return sorted({"hit", ruleset.attack, "next", *SPEAKING}.intersection(verbs(ruleset)))


def may_ask(asker: Asker, action: type[Action]) -> bool:
    return asker.has_gm_powers or action.public


def forbidden(asker: Asker) -> Forbidden:
    """One wording for every verb, so that it tells nothing of what the verb would have met."""
    if asker.seat is None:
        return Forbidden("the players may look, and only the GM or a seat may play; see `help`")
    return Forbidden("only the GM may do that; `help` lists what a seat may do")


def characters_of(seat: str | None, state: AnyState) -> tuple[str, ...]:
    found = (names for name, names in state.seats.items() if folded(name) == seat)
    return tuple(next(found, ()))


def author_for(asker: Asker, view: View) -> str | None:
    """A seat writes under the name that it was given, and no other."""
    if asker.seat is None:
        return asker.author
    if asker.author is not None and folded(asker.author) != asker.seat:
        raise Forbidden("a seat writes under its own name, and cannot name another author")
    return next((name for name in view.state().seats if folded(name) == asker.seat), asker.seat)


def permitted_line(asker: Asker, line: str, view: View) -> str:
    """The command, without dice, that a seat's line stands for. Raises if it may not be played.

    It is read against the seat's own view, in which someone hidden is as unknown as a stranger.
    """
    verb = line.partition(" ")[0].lower()
    if verb not in allowed_commands(asker, view.ruleset):
        raise forbidden(asker)
    if verb in SPEAKING:
        return line
    state = view.state()
    actor = state.combat.turn if state.combat else None
    if actor is None or actor not in characters_of(asker.seat, state):
        raise Forbidden("it is not your turn")
    words = split_rolls(line)[0][1:]
    if verb != "next":
        return f"{verb} {_own_attack(words, actor, state)}"
    if [word.lower() for word in words] not in ([], ["1"], ["up"]):
        raise Forbidden("a seat may end only its own turn: `next`, or `next up`")
    return " ".join([verb, *words])


def _own_attack(words: list[str], actor: str, state: AnyState) -> str:
    """Targets, one of the actor's own attacks, and nothing that would change it."""
    attacks = {folded(name): name for name, text in state.characters[actor].attack.items() if text}
    plain = [word for word in words if not split_pair(word)]
    pairs = [(folded(key), folded(unquoted(v))) for key, v in filter(None, map(split_pair, words))]
    if not attacks:
        raise Forbidden(f"{actor} has no attacks of their own; ask the GM")
    chosen = folded(unquoted(plain[1])) if plain[1:] else next(iter(attacks))
    if not plain or plain[2:] or chosen not in attacks or set(pairs) - {("by", folded(actor))}:
        names = listed(map(quoted, attacks.values()))
        raise Forbidden(f"a seat may name only targets and one of {actor}'s attacks: {names}")
    targets = _TARGETS.show(_TARGETS.parse(plain[0], state))
    return f"{targets} {quoted(attacks[chosen])} by={quoted(actor)}"
