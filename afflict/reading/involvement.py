"""Which characters an event names. Every ruleset calls such fields by the same few words."""

import re
from functools import cache

from afflict.events.combat import Delayed
from afflict.events.event import Event

_NAME_FIELD = re.compile(r"who|by|source|target|picked|order|names|.*_by")


@cache
def name_fields(kind: type[Event]) -> tuple[str, ...]:
    fields = tuple(filter(_NAME_FIELD.fullmatch, kind.__struct_fields__))
    return (*fields, "after") if kind is Delayed else fields


def names_in(event: Event, field: str) -> list[str]:
    value = getattr(event, field)
    if isinstance(value, str):
        return [value]
    values = value if isinstance(value, tuple) else ()
    return [each for each in values if isinstance(each, str)]
