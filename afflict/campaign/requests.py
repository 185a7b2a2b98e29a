"""Request ids, by which a write that is sent twice is made once."""

from hashlib import sha256

from afflict.engine.history.reader import History
from afflict.engine.language.refusals import RequestConflict, shortened
from afflict.engine.language.words import check_label, tidy
from afflict.events.entry import Entry, EntryOf
from afflict.events.store.branches import JOURNAL_LINE, Branch, Switch
from afflict.events.wording import folded

Request = tuple[str, str]
"""The caller's id, and a digest of what it asked for."""


def request_of(request_id: str | int | None, asked: str) -> Request | None:
    if request_id is None or request_id == "":
        return None
    digest = sha256(folded(tidy(asked)).encode()).hexdigest()[:16]
    return check_label(str(request_id), "a request id"), digest


def first_answer(history: History, request: Request) -> Entry | Branch | Switch | None:
    """What was written when this request first came, on any branch."""
    found = history.log.find_request(request[0])
    if found is None:
        return None
    line, number = found
    answer: Entry | Branch | Switch
    if line == JOURNAL_LINE:
        answer = history.branches.journal[number - 1]
    else:
        answer = history.on(history.branches.on_line(line).name).entry(number)
    if answer.request != request:
        raise conflict(request, answer)
    return answer


def conflict(request: Request, answer: Entry | Branch | Switch) -> RequestConflict:
    use = f"another command, entry {answer.number}" if isinstance(answer, EntryOf) else "a branch"
    return RequestConflict(f'request id "{shortened(request[0])}" was already used for {use}')
