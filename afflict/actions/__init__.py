"""The one dispatcher: who is asking and a line go in; a reply, a question or a refusal comes out.

The command line, the console, the server and bots draw its outcomes, and decide nothing.
"""

from afflict.actions.asker import Asker
from afflict.actions.catalogue import writes
from afflict.actions.dispatcher import Dispatcher
from afflict.actions.memory import Memory
from afflict.actions.outcomes import Outcome, Pool, Question, Refusal, Reply, Roll, refusal_of

__all__ = [
    "Asker",
    "Dispatcher",
    "Memory",
    "Outcome",
    "Pool",
    "Question",
    "Refusal",
    "Reply",
    "Roll",
    "refusal_of",
    "writes",
]
