"""A roll that cannot keep its dice, as a conflict: its wording, and the dice that settle it."""

from msgspec.structs import replace

from afflict.amend.conflicts import AUTO, DICE, DROP, KEEP, Conflict, kind_of
from afflict.amend.kept_dice import Clash
from afflict.engine.dice import TypedRoll, read_answer, seeded_faces, show_roll
from afflict.engine.language.refusals import Refused, shortened
from afflict.events.event import AnyState
from afflict.events.seals import sealed_key


def roll_conflict(
    id_: str, entry: int, words: str, clash: Clash, began: tuple[int, str]
) -> Conflict:
    """`began` is the entry that began the roll's effect and its command, if that came earlier."""
    request, typed = clash.request, show_roll(clash.typed) if clash.typed else ""
    problem = f"a new roll is needed, {request}"
    if typed:
        problem = f"{shortened(typed)} no longer fits {request} ({clash.problem})"
    if began[0]:
        problem += f"; it comes from entry {began[0]} ({shortened(began[1])})"
    return Conflict(
        id=id_,
        entry=entry,
        command=words,
        kind="dice" if typed else "missing",
        problem=problem,
        roll=request,
        typed=typed,
        choices=(KEEP, AUTO, DROP) if typed else (AUTO, DROP),
        began=began[0],
    )


def settle_roll(
    conflict: Conflict, clash: Clash, answer: str, state: AnyState
) -> tuple[Conflict, TypedRoll]:
    """The conflict as the answer leaves it, and the dice to go on with."""
    request = clash.request
    roll: TypedRoll = () if answer else clash.stand_in()
    if answer == KEEP:
        seed = sealed_key(state.seed, state.seal, unseen=True) if state.seal else state.seed
        key, sides, sizes = request.key, request.sides, request.pools
        roll = clash.first_dice(lambda pool: seeded_faces(seed, key, pool, sides, sizes[pool]))
        conflict = replace(conflict, kept=show_roll(roll))
    elif answer and kind_of(answer) == DICE:
        try:
            roll = read_answer(request, answer)
        except Refused as misfit:
            problem = f"{shortened(answer)} does not fit {misfit}"
            return replace(conflict, problem=problem), clash.stand_in()
    return replace(conflict, settlement=answer), roll
