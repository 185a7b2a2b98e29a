"""The `key=value` side of a struct: a character's traits, or a ruleset's settings."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from afflict.engine.language.kinds import Kind
from afflict.engine.language.late import Late
from afflict.engine.language.refusals import Malformed, Refused, shortened, unknown
from afflict.engine.language.words import quoted
from afflict.events.event import AnyState
from afflict.events.state import Value
from afflict.events.wording import folded

T = TypeVar("T")

FILE_KEY = "file"
"""In `rule file=house.toml`. A front end puts the file's values in its place, or it is refused."""


class Rows(NamedTuple):
    """Marks a dict as a table, whose keys are written `field.ROW`."""

    kind: Kind[str]
    bare: str = ""
    """The row that the field's name alone stands for, if any."""


def find_marker(hint: object, marker: type[T]) -> T | None:
    """The first `marker` among a type's annotations, looking inside `X | None` too."""
    for part in (*getattr(hint, "__metadata__", ()), *get_args(hint)):
        if isinstance(part, marker):
            return part
        if get_args(part) and (found := find_marker(part, marker)) is not None:
            return found
    return None


class Shared(NamedTuple):
    """A key that the engine gives every ruleset. A ruleset's own field of that name comes first."""

    kind: Kind[Any]
    note: str
    rows: Rows | None = None


class Keys:
    """Every field of a struct that is annotated with a kind, and the `shared` ones, with notes."""

    def __init__(self, what: str, struct: type, **shared: Shared) -> None:
        self.what = what
        self._struct = struct
        self._kinds: dict[str, Kind[Any]] = {}
        self._rows: dict[str, Rows] = {}
        for field, hint in get_type_hints(struct, include_extras=True).items():
            if kind := find_marker(hint, Kind):
                self._kinds[field] = kind
                if rows := find_marker(hint, Rows):
                    self._rows[field] = rows
        self.shared = {field: key for field, key in shared.items() if field not in self._kinds}
        self._kinds |= {field: key.kind for field, key in self.shared.items()}
        self._rows |= {field: key.rows for field, key in self.shared.items() if key.rows}

    def __contains__(self, key: str) -> bool:
        return key.partition(".")[0] in self._kinds

    def kind(self, key: str) -> Kind[Any]:
        return self._kinds[key.partition(".")[0]]

    def rows(self, field: str) -> Rows | None:
        """What names the rows of a field that is a table."""
        return self._rows.get(field)

    def parse_key(self, typed: str, state: AnyState) -> str:
        field, dot, row = typed.partition(".")
        field = folded(field)
        rows = self._rows.get(field)
        if field == FILE_KEY and self.what == "setting":
            raise Malformed(
                "no file is read for this command; give the values, "
                "or use `afflict rules FILE --load TOML`"
            )
        if field not in self._kinds or (dot and not rows):
            raise unknown(self.what, typed, self.choices(state))
        if not rows:
            return field
        if not dot and not rows.bare:
            raise Malformed(f"{field} is a table; name a row of it: {field}.{rows.kind.label}")
        try:
            return f"{field}.{rows.kind.parse(row, state) if dot else rows.bare}"
        except Refused as error:
            raise type(error)(f"{shortened(typed)}: {error}") from None

    def show_key(self, key: str) -> str:
        field, _, row = key.partition(".")
        return field if field in self._rows and row == self._rows[field].bare else key

    def show_value(self, key: str, value: Value | Late) -> str:
        return "none" if value is None else self.kind(key).spelling(value)

    def show_pair(self, key: str, value: Value | Late) -> str:
        return f"{quoted(self.show_key(key))}={self.show_value(key, value)}"

    def choices(self, state: AnyState) -> Iterator[str]:
        for field in self._kinds:
            rows = self._rows.get(field)
            names = [f"{field}.{row}" for row in rows.kind.choices(state)] if rows else [field]
            if rows and rows.bare:
                yield field
            yield from map(self.show_key, names or [f"{field}."])

    def usages(self) -> Iterator[tuple[str, str]]:
        """Each field, and how it is written: `half_life.TYPE=DURATION`."""
        for field, kind in self._kinds.items():
            rows = self._rows.get(field)
            row = f".{rows.kind.label}" if rows else ""
            yield field, f"{field}{f'[{row}]' if rows and rows.bare else row}={kind.label}"

    def note(self, key: str) -> str:
        """What a key means: the string that follows its field in the source, if any."""
        return self._notes.get(key.partition(".")[0], "")

    @cached_property
    def _notes(self) -> dict[str, str]:
        classes = reversed(self._struct.__mro__)
        own = dict(note for each in classes for note in _notes(each))
        return own | {field: key.note for field, key in self.shared.items()}

    def own_values(self, struct: object) -> dict[str, Value]:
        """As `values`, without the shared keys."""
        values = self.values(struct).items()
        return {key: value for key, value in values if key.partition(".")[0] not in self.shared}

    def values(self, struct: object) -> dict[str, Value]:
        """Every key's value, with a key for each row of a table."""
        flat: dict[str, Value] = {}
        for field in self._kinds:
            value = getattr(struct, field)
            if field in self._rows:
                flat |= {f"{field}.{row}": cell for row, cell in value.items()}
            else:
                flat[field] = value
        return flat


def _notes(struct: type) -> Iterator[tuple[str, str]]:
    import ast
    import inspect
    import textwrap

    try:
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(struct))).body[0]
    except (OSError, TypeError):
        return  # It is built in, or was installed without its source.
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(note))):
                yield field, " ".join(note.split())
