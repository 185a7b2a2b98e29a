"""House rules from a TOML file, as the words of a `rule` command.

The engine reads no file. The values are put into the command here, so the log holds them, and
only a caller that comes through this module can have a file read.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from afflict.campaign import Campaign, FilePath, ruleset_named_by
from afflict.engine.language import limits
from afflict.engine.language.definitions import Defined, holds_definition
from afflict.engine.language.keys import FILE_KEY, Keys
from afflict.engine.language.presets import PREFIX, check_presets
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened
from afflict.engine.language.words import (
    quoted,
    split_list,
    split_pair,
    split_words,
    tidy,
    unquoted,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError
from afflict.events.event import AnyState
from afflict.events.state import assign
from afflict.events.wording import folded, spoken

MOST_FILE_BYTES = 1_000_000


def load_rules(campaign: Campaign, path: FilePath, *, author: str | None = None) -> Entry:
    """Put a file's house rules in force, as one entry."""
    words = apply_rules(path, campaign.ruleset, campaign.view().state())
    return campaign.submit(f"rule {words}", author=author)


def with_rule_files(lines: Iterable[str], folder: Path) -> Iterator[str]:
    """A script's lines, with the values of each `file=house.toml` in its place."""
    beginning, state, earlier = "", None, list[str]()
    for line in lines:
        if not beginning and _words(line):
            beginning = line
        if _names_a_file(line):
            ruleset = ruleset_named_by(beginning)
            state = state or ruleset.new_state()
            _take_definitions(earlier, ruleset, state)
            line, earlier = _with_values(line, ruleset, folder, state), []
        if line.lstrip()[:4].lower() == "rule":
            earlier.append(line)
        yield line


def _take_definitions(lines: list[str], ruleset: AnyRuleset, state: AnyState) -> None:
    """A file's presets may name what earlier lines of the script have defined."""
    for line in lines:
        with suppress(Refused):  # Playing the line refuses it, and says which it is.
            command = ruleset.language.parse(line, state).command
            for key, value in getattr(command, "settings", {}).items():
                if holds_definition(ruleset.settings, key):
                    assign(state.settings, key, value)


def with_rule_file(
    line: str, ruleset: AnyRuleset, folder: Path, campaign: Campaign | None = None
) -> str:
    """A `rule` or `ruleset` line with its file's values. Any other line comes back as it is.

    The file's presets may name what the `campaign` has defined.
    """
    if not _names_a_file(line):
        return line
    state = campaign.view().state() if campaign else ruleset.new_state()
    return _with_values(line, ruleset, folder, state)


def _with_values(line: str, ruleset: AnyRuleset, folder: Path, state: AnyState) -> str:
    files = ((word, _file_in(word)) for word in _words(line))
    words = (apply_rules(folder / file, ruleset, state) if file else word for word, file in files)
    return " ".join(words)


def _words(line: str) -> list[str]:
    try:
        return split_words(tidy(line))
    except AfflictError:
        return []  # Playing the line refuses it, and says which it is.


def _names_a_file(line: str) -> bool:
    words = _words(line) if FILE_KEY in line.lower() else []
    return any(map(_file_in, words)) and words[0].lower() in ("rule", "ruleset")


def _file_in(word: str) -> str:
    key, value = split_pair(word) or ("", "")
    return unquoted(value) if key.lower() == FILE_KEY else ""


def read_rules(path: FilePath, ruleset: AnyRuleset) -> str:
    """A file's settings as `key=value` words, all checked. A refusal names the file."""
    return apply_rules(path, ruleset, ruleset.new_state())


def apply_rules(
    path: FilePath, ruleset: AnyRuleset, state: AnyState, content: bytes | None = None
) -> str:
    """As `read_rules`, and also puts the settings into a state that belongs to no log.

    Given the file's `content`, nothing is opened, and `path` only names it in a refusal.
    """
    try:
        text = _text(_content(Path(path)) if content is None else content)
        return " ".join(_settings(_document(text), ruleset, state))
    except Refused as error:
        raise type(error)(f"{path}: {error}") from None


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        raise Malformed(error.strerror) from None


def _text(content: bytes) -> str:
    if len(content) > MOST_FILE_BYTES:
        raise LimitExceeded("a file of house rules may hold at most 1 MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Malformed("this is not UTF-8 text; save the file as UTF-8") from None


def _document(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"this is not TOML: {error}"
        if place := re.search(r"\(at line (\d+), column \d+\)$", problem):
            line = text.split("\n")[int(place[1]) - 1].removesuffix("\r")
            problem += f" in {shortened(line)!r}"  # As a repr, it shows what an editor hides.
        hint = 'write a setting as round_length = "10s", with plain spaces and straight quotes'
        if "overwrite" in problem:
            hint = 'give a key once, and quote one that extends another: "defense.poison" = 3'
        raise Malformed(f"{problem}; {hint}") from None


def _settings(document: dict[str, Any], ruleset: AnyRuleset, state: AnyState) -> Iterable[str]:
    keys = ruleset.settings
    given: dict[str, object] = {}
    for typed, value in _flattened(document, keys):
        if folded(typed) == "ruleset":
            if folded(str(value)) != ruleset.name:
                raise Refused(f"these rules are for {shortened(str(value))}, not {ruleset.name}")
        elif folded(typed) == FILE_KEY:
            raise Malformed("one file of rules cannot load another")
        elif (key := keys.parse_key(unquoted(tidy(quoted(typed))), state)) in given:
            raise Malformed(f"{key} is given twice")
        else:
            given[key] = value
    if not given:
        raise Malformed("there is no setting in it")
    # A duration in rounds counts the file's own rounds, or else those of the campaign.
    own_rounds = "round_length" in given
    # Presets come last, since they may name what the file defines.
    order = sorted(given, key=lambda key: (key != "round_length", key.startswith(PREFIX)))
    return [_checked(ruleset, state, key, given[key], spell_out=own_rounds) for key in order]


def _flattened(
    table: dict[str, Any], keys: Keys | None = None, prefix: str = ""
) -> Iterator[tuple[str, object]]:
    """Each value by its dotted key. A preset or a definition is one value, though it is a table."""
    if prefix.count(".") > limits.NAME_LETTERS:
        raise LimitExceeded(f"{shortened(prefix)} is nested too deeply to be a setting")
    for name, value in table.items():
        key = prefix + name
        is_preset = folded(key).startswith(PREFIX) and key.count(".") > 1
        is_defined = keys and "." in key and holds_definition(keys, folded(key))
        if isinstance(value, dict) and not is_preset and not is_defined:
            yield from _flattened(value, keys, f"{key}.")
        else:
            yield key, value


def _checked(
    ruleset: AnyRuleset, state: AnyState, key: str, given: object, *, spell_out: bool
) -> str:
    keys, kind = ruleset.settings, ruleset.settings.kind(key)
    try:
        if given == "none":
            word = "none"
        elif key.startswith(PREFIX):
            word = kind.show(_preset(given))
        elif isinstance(kind, Defined):
            word = kind.show(kind.from_table(given))
        else:
            word = _word(given)
        value = kind.parse(word, state)
    except Refused as error:
        raise type(error)(f"{shortened(key)}: {error}") from None
    if value is not None:
        check_presets(ruleset.language, {key: value}, state)
    assign(state.settings, key, value)
    return keys.show_pair(key, value) if spell_out else f"{quoted(keys.show_key(key))}={word}"


def _preset(given: object) -> str:
    if isinstance(given, dict):
        return " ".join(f"{quoted(key)}={_word(value)}" for key, value in _flattened(given))
    if not isinstance(given, str):
        raise Malformed("a preset is the words of a command in quotes, or a table of its keys")
    return tidy(given)


def _word(given: object) -> str:
    """A TOML value as one word of the language."""
    if isinstance(given, list):
        if any(isinstance(item, list | dict) for item in given):
            raise Malformed("a list holds only plain values")
        return ",".join(map(_item, given)) or "none"
    return ",".join(map(_item, split_list(spoken(given).replace(" %", "%")) or [""]))


def _item(given: object) -> str:
    text = unquoted(tidy(quoted(unquoted(spoken(given)))))
    if not text:
        raise Malformed("a value is empty")
    return text if text.lower() == "none" else quoted(text)
