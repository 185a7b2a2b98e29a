"""Asking about an amend's conflicts one at a time, since each answer may change the later ones."""

from msgspec.structs import replace

from afflict.actions.disputes import Amend
from afflict.actions.memory import Memory, OpenAmend
from afflict.actions.outcomes import Cancelled, Question
from afflict.engine.ruleset import AnyRuleset
from afflict.reading.narration import Line


def introduction(amend: OpenAmend, *, is_first: bool) -> tuple[Line, ...]:
    """All the conflicts before the first question, and later only the one that is asked about."""
    from afflict.amend.conflicts import Unsettled

    named = Unsettled(amend.conflicts if is_first else amend.conflicts[:1]).named()
    return tuple(Line(each, "due", 0) for each in named)


def question_about(amend: OpenAmend) -> Question:
    conflict = amend.conflicts[0]
    choices = conflict.choices if conflict.kind == "refused" else ("dice", *conflict.choices)
    prompt = f"[{conflict.id}] {', '.join(choices)} or another command (Enter gives up):"
    return Question(amend.token, prompt, amend.sent, conflicts=amend.conflicts)


def settled(amend: OpenAmend, answer: str, memory: Memory, ruleset: AnyRuleset) -> Amend:
    """The amend with one more settlement. `auto rest` and `keep rest` settle every roll."""
    from afflict.amend.conflicts import ALL, Unsettled, check_answer

    id_, words = amend.conflicts[0].id, answer.lower().split()
    if words in ([], ["cancel"]):
        memory.close(amend)
        raise Cancelled(Unsettled(amend.conflicts).headline)
    others = [each for each in amend.action.settle if each.partition("=")[0].strip() != id_]
    if words[1:] == ["rest"]:
        id_, answer = ALL, words[0]
    check_answer(id_, answer, ruleset.language.commands)
    return replace(amend.action, settle=(*others, f"{id_}={answer}"))
