"""Rosters: characters as the rows of a CSV file, with a column for each key of `add`."""

import csv
import io
import re
from collections.abc import Iterator
from typing import TextIO

from afflict.engine.language.kinds import Number, YesNo
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.engine.language.words import INVISIBLE, in_quotes, quoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.wording import folded
from afflict.reading.view import View
from afflict.spreadsheets import BYTE_ORDER_MARK, spreadsheet_cell

NAME_COLUMN = "name"

_NO_HEADER = f"a roster needs a row of headings, with a column called {NAME_COLUMN}"
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 20
_REMARKS = {"note", "notes", "remark", "remarks", "comment", "comments"}
_TOTALS = {"total", "totals", "sum", "grand total"}
_BOOLEANS = {"true": "yes", "false": "no", "1": "yes", "0": "no", "y": "yes", "n": "no"}
_NO_FRACTION = re.compile(r"(?<=[0-9])[.,]0{1,2}$")
_ONE_WORD = re.compile(r'[^\s"=#,]+(?: ?, ?[^\s"=#,]+)*')
_STRAIGHT_QUOTES = str.maketrans("“”„‟", '""""', INVISIBLE)


def add_lines(text: str, ruleset: AnyRuleset, state: AnyState) -> Iterator[tuple[int, str]]:
    """An `add` command for each character, with the number of its line in the file."""
    separator = _separator(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows = ([_plain(cell) for cell in row] for row in reader)
    try:
        header = next(filter(_is_header, rows), None)
        if header is None:
            raise Malformed(_NO_HEADER)
        keys = _keys(header, ruleset, state)
        for row in rows:
            if any(row):
                yield reader.line_num, _add_line(keys, row, ruleset)
    except (csv.Error, Refused) as error:
        refusal = Malformed(str(error))
        refusal.where = f"line {reader.line_num}"
        raise refusal from None


def _plain(cell: str) -> str:
    """A cell as it was meant, without the apostrophe that keeps it from being a formula."""
    text = " ".join(cell.translate(_STRAIGHT_QUOTES).split())
    return text[1:] if text == spreadsheet_cell(text[1:]) and text[1:] else text


def _is_header(row: list[str]) -> bool:
    return NAME_COLUMN in map(folded, row)


def _separator(text: str) -> str:
    """Spreadsheets separate cells as their country does, and may put a title above the header."""
    for line in text.splitlines()[:_MOST_TITLE_ROWS]:
        for separator in _SEPARATORS:
            if _is_header([_plain(cell).strip('"') for cell in line.split(separator)]):
                return separator
    raise Malformed(_NO_HEADER)


def _keys(header: list[str], ruleset: AnyRuleset, state: AnyState) -> list[str]:
    """Each column's key. A column without a heading has none."""
    own = {"", NAME_COLUMN, *_REMARKS, *ruleset.language.grammar("add").options}
    keys: list[str] = []
    for heading in header:
        field, dot, row = heading.partition(".")
        key = folded(field).replace(" ", "_") + dot + row
        key = key if key in own else ruleset.traits.show_key(ruleset.traits.parse_key(key, state))
        if key and key in keys:
            raise Malformed(f"there are two columns for {shortened(heading)}")
        keys.append(key)
    return keys


def _add_line(keys: list[str], row: list[str], ruleset: AnyRuleset) -> str:
    cells = {
        key: cell for key, cell in zip(keys, row, strict=False) if cell and key not in _REMARKS
    }
    if stray := cells.get("") or "".join(row[len(keys) :]):
        raise Malformed(f'"{shortened(stray)}" stands in a column that has no heading')
    if NAME_COLUMN not in cells:
        raise Malformed("this row has no name")
    if folded(cells[NAME_COLUMN]).rstrip(":") in _TOTALS:
        raise Malformed("this looks like a row of totals; delete it, or change the name")
    words = ["add", in_quotes(cells.pop(NAME_COLUMN))]
    words += (f"{quoted(key)}={_word(key, cell, ruleset)}" for key, cell in cells.items())
    return " ".join(words)


def _word(key: str, cell: str, ruleset: AnyRuleset) -> str:
    """A cell as one value on a line, whatever it holds."""
    kind = ruleset.traits.kind(key) if key in ruleset.traits else Number()
    if isinstance(kind, YesNo):
        cell = _BOOLEANS.get(cell.lower(), cell)
    elif kind.label == Number().label:
        if not _ONE_WORD.fullmatch(cell):
            raise Malformed(f'{key}: "{shortened(cell)}" is not a whole number')
        cell = _NO_FRACTION.sub("", cell)
    return cell if _ONE_WORD.fullmatch(cell) else in_quotes(cell)


def write_roster(view: View, out: TextIO) -> None:
    """Write the characters' traits in the form that `load` reads. What ails them is left out."""
    ruleset, traits = view.ruleset, view.ruleset.traits
    blank = traits.values(ruleset.character_type())
    everyone = {
        who.name: {} if who.appearance else traits.values(who)
        for who in view.state().characters.values()
    }
    columns = dict.fromkeys(
        key
        for values in everyone.values()
        for key, value in values.items()
        if value != blank.get(key) or key in ruleset.required_traits
    )
    out.write(BYTE_ORDER_MARK)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([NAME_COLUMN, *map(traits.show_key, columns)])
    for name, values in everyone.items():
        words = (
            "" if values.get(key) is None else traits.show_value(key, values[key])
            for key in columns
        )
        writer.writerow(map(spreadsheet_cell, [name, *map(_out_of_quotes, words)]))


def _out_of_quotes(word: str) -> str:
    is_one_text = re.fullmatch(r'"(?:[^"]|"")*"', word)
    return word[1:-1].replace('""', '"') if is_one_text else word
