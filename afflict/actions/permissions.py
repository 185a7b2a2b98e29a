"""Who may do what. It is all decided here, and whatever is not allowed by name is refused."""

from afflict.actions.action import Action
from afflict.actions.asker import Asker
from afflict.actions.outcomes import Forbidden
from afflict.engine.language.names import NAME, ListOf
from afflict.engine.language.nicknames import with_known_names_quoted
from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.parser import HIT, split_rolls
from afflict.engine.language.refusals import only_beginning
from afflict.engine.language.words import quoted, split_pair, tidy, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import Character, Seat
from afflict.events.wording import folded, listed
from afflict.help import verbs
from afflict.reading.view import View

SPEAKING = ("say", "stir")
_ENGINE = "afflict.engine."
_TARGETS = ListOf(NAME, least=1)


def allowed_commands(asker: Asker, ruleset: AnyRuleset) -> list[str]:
    """The verbs of the ruleset's language that someone may use, at least on their turn."""
    if asker.has_gm_powers:
        return verbs(ruleset)
    if asker.seat is None:
        return []
    commands = ruleset.language.commands
    # A plug-in may give one of these verbs a meaning of its own, which no seat was meant to have.
    shared = {verb for verb in ("next", *SPEAKING) if commands[verb].__module__.startswith(_ENGINE)}
    attacks = {_attack_verb(ruleset), ruleset.attack} if ruleset.attack in commands else set()
    return sorted(shared | attacks)


def _attack_verb(ruleset: AnyRuleset) -> str:
    return ruleset.attack if HIT in ruleset.language.commands else HIT


def may_ask(asker: Asker, action: type[Action], *, holds_file: bool) -> bool:
    """Other branches are the GM's what-ifs, which a player sees only at the GM's own machine."""
    return asker.has_gm_powers or (action.public and (holds_file or not action.reads_branches))


def forbidden(asker: Asker) -> Forbidden:
    """One wording for every verb, so that it tells nothing of what the verb would have met."""
    if asker.seat is None:
        return Forbidden("the players may look, and only the GM or a seat may play; see `help`")
    return Forbidden("only the GM may do that; `help` lists what a seat may do")


def author_for(asker: Asker, state: AnyState) -> str | None:
    """A seat writes under the name that it was given, and no other."""
    if asker.seat is None:
        return asker.author
    if asker.author is not None and folded(asker.author) != asker.seat:
        raise Forbidden("a seat writes under its own name, and cannot name another author")
    return _seat_of(asker, state).name


def _seat_of(asker: Asker, state: AnyState) -> Seat:
    if asker.seat not in state.seats:
        raise Forbidden("there is no such seat at this table; ask the GM")
    return state.seats[asker.seat]


def permitted_line(asker: Asker, line: str, view: View, *, short_forms: bool) -> tuple[str, str]:
    """The command that a seat's line stands for, and its dice. Raises if it may not be played.

    It is read against the seat's own view, in which someone hidden is as unknown as a stranger.
    """
    verb, _, rest = tidy(line).partition(" ")
    verb, state = verb.lower(), view.glimpse()
    seat = _seat_of(asker, state)
    if verb not in allowed_commands(asker, view.ruleset):
        raise forbidden(asker)
    if verb in SPEAKING:
        return line, ""
    if state.combat is None or state.combat.turn not in seat.characters:
        raise Forbidden("it is not your turn")
    words, rolls = split_rolls(with_known_names_quoted(rest, state))
    if verb != "next":
        actor = state.characters[state.combat.turn]
        attack = _own_attack(words, actor, state, short_forms=short_forms)
        return f"{_attack_verb(view.ruleset)} {attack}", rolls
    if [word.lower() for word in words] not in ([], ["1"], ["up"]):
        raise Forbidden("a seat may end only its own turn: `next`, or `next up`")
    return " ".join([verb, *words]), rolls


def _own_attack(words: list[str], actor: Character, state: AnyState, *, short_forms: bool) -> str:
    """Targets in sight, one of the actor's own attacks, and nothing that would change it."""
    attacks = list(attacks_of(actor))
    if not attacks:
        raise Forbidden(f"{actor.name} has no attacks of their own; ask the GM")
    plain = [word for word in words if not split_pair(word)]
    pairs = {(folded(key), folded(unquoted(v))) for key, v in filter(None, map(split_pair, words))}
    chosen = folded(unquoted(plain[1])) if plain[1:] else attacks[0]
    if short_forms:
        chosen = only_beginning("attack", chosen, attacks) or chosen
    if len(plain) not in (1, 2) or chosen not in attacks or pairs - {("by", folded(actor.name))}:
        names = listed(map(quoted, attacks))
        raise Forbidden(f"a seat may name only targets and one of {actor.name}'s attacks: {names}")
    # A group is spelled out here, since its name could reach a hidden member.
    targets = _TARGETS.spell_out(plain[0], state) if short_forms else plain[0]
    return f"{_TARGETS.show(_TARGETS.parse(targets, state))} {quoted(chosen)}"
