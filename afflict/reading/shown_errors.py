"""The errors that the players see: only those that their own view of the game would give."""

from functools import partial

from afflict.engine.dice import TypedDice
from afflict.engine.expect import check_line, is_expectation
from afflict.engine.game import Game
from afflict.engine.ruleset import AnyRuleset
from afflict.events.errors import AfflictError
from afflict.events.event import AnyState

OUT_OF_VIEW = "that concerns nobody whom the players can see"

_UNKNOWN = {
    'no character "': OUT_OF_VIEW,
    'no preset "': "no such preset",
}
"""These refusals go on to offer what would work, which may be the GM's alone."""


def without_offers(error: AfflictError) -> str | None:
    """What to say in place of a refusal for an unknown name, if the error is one."""
    return next((said for start, said in _UNKNOWN.items() if start in str(error)), None)


def follows_from_sight(error: AfflictError, said: str, ruleset: AnyRuleset, seen: AnyState) -> bool:
    """Whether a line gives the same error when played on `seen`, a copy of the players' state."""
    game = Game(ruleset, seen)
    try:
        if is_expectation(said):
            check_line(ruleset, seen, said, partial(_play, game))
        else:
            _play(game, said)
    except AfflictError as again:
        return str(again) == str(error)
    except NotImplementedError:
        return True  # An undo or a redo is refused for the log's shape, which everyone sees.
    except Exception:  # Rules may fail in any way on a character whose numbers are left out.
        return False
    return False


def _play(game: Game, line: str) -> None:
    parsed = game.parse(line)
    game.decide(parsed.command, game.state.entry + 1, TypedDice(parsed.rolls))
