"""Which commands name a preset. The name alone, as in `add Innkeeper vampire`, gives much away."""

from afflict.engine.history.reader import History
from afflict.engine.language.presets import has_meaning, preset_verbs, presets_for
from afflict.engine.language.words import split_pair, split_words, unquoted
from afflict.events.entry import Entry
from afflict.events.wording import folded


class PresetUses:
    def __init__(self, history: History) -> None:
        self._history = history
        self._verbs = preset_verbs(history.ruleset.language)
        self._known: dict[tuple[str, str], bool] = {}

    def named_by(self, entry: Entry) -> bool:
        verb, _, rest = entry.command.partition(" ")
        words = split_words(rest)[1:2] if verb in self._verbs else []
        if not words or split_pair(words[0]):
            return False
        key = verb, folded(unquoted(words[0]))
        if key not in self._known:
            self._known[key] = self._is_preset(*key, entry)
        return self._known[key]

    def _is_preset(self, verb: str, word: str, entry: Entry) -> bool:
        """Most words are the command's own, which is known without loading a state."""
        ruleset = self._history.ruleset
        if ruleset.missing:
            return True
        if has_meaning(ruleset.language.grammar(verb), word, ruleset.new_state()):
            return False
        return word in presets_for(verb, self._history.on(entry.branch).state_at(entry.number))
