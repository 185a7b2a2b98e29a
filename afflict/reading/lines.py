"""A line of output, which every front end draws in its own way."""

from typing import Literal, NamedTuple

Style = Literal["command", "event", "grave", "summary", "due", "quiet"]


class Line(NamedTuple):
    """Plain text, never markup. Each front end escapes it, and colours it by its style."""

    text: str
    style: Style = "event"
    depth: int = 1
