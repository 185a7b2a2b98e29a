"""The kinds that hold a person's own words."""

from collections.abc import Iterable

from afflict.engine.language import limits
from afflict.engine.language.kinds import Kind
from afflict.engine.language.refusals import LimitExceeded, Malformed, only_beginning
from afflict.engine.language.words import comment_start, in_quotes, straightened, unquoted
from afflict.events.event import AnyState


def _checked(text: str) -> str:
    if len(text) > limits.NOTE_LETTERS:
        raise LimitExceeded(f"a text may have at most {limits.NOTE_LETTERS:,} letters")
    return text


class FreeText(Kind[str]):
    """The rest of a line. What could be a comment in it must be quoted, unless it is `private`."""

    label = "TEXT"

    def __init__(self, *, private: bool) -> None:
        self._private = private

    def parse(self, word: str, state: AnyState) -> str:
        plain = straightened(word)
        if plain.count('"') == 2 and plain[0] == plain[-1] == '"' and "#" in word:
            return _checked(word[1:-1])
        if self._looks_commented(word):
            raise Malformed(
                "the players would read all of this, the part from # too; "
                "take that out, or put the whole text in quotes"
            )
        return _checked(word)

    def _looks_commented(self, text: str) -> bool:
        # It never begins a line, so a leading `#1` is no comment.
        return not self._private and comment_start(f". {straightened(text)}") is not None

    def show(self, value: str) -> str:
        return f'"{value}"' if self._looks_commented(value) or value != value.strip() else value


class ReminderText(Kind[str]):
    """A few words, which need their quotes only if one of them would be read as something else."""

    label = '"TEXT"'
    spans_words = True

    def parse(self, word: str, state: AnyState) -> str:
        text = unquoted(word) if word[0] == word[-1] == '"' else word
        if not text:
            raise Malformed("a reminder needs some text")
        return _checked(text)

    def show(self, value: str) -> str:
        return in_quotes(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return (in_quotes(reminder.text) for reminder in state.reminders.values())

    def continues(self, word: str) -> bool:
        return True


class SetReminder(ReminderText):
    """The text of a reminder that is set, which may be cut to its beginning."""

    def spell_out(self, word: str, state: AnyState) -> str:
        texts = (reminder.text for reminder in state.reminders.values())
        whole = only_beginning("reminder", self.parse(word, state), texts)
        return in_quotes(whole) if whole else word
