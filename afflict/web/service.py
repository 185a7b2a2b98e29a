"""The parts of a running server."""

from pathlib import Path
from typing import NamedTuple

from afflict.web.caller import Backend
from afflict.web.feed import Feed
from afflict.web.live import Live


class Service(NamedTuple):
    backend: Backend
    live: Live
    feed: Feed
    scratch: Path
    """Where a file waits to be sent."""
    address: str
    port: int
