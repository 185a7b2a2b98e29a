"""Writing the files that the page saves, under names that tell them apart."""

import re
from datetime import datetime
from pathlib import Path

from afflict.audit.backup import backup
from afflict.audit.export import export
from afflict.events.store.branches import MAIN
from afflict.web.jobs.access import Access

_ENDINGS = {"script": "encounter", "roster": "csv"}


def _named(parts: list[str], ending: str) -> str:
    safe = (re.sub(r"[^\w-]+", "-", part).strip("-")[:40] for part in parts)
    return f"{'-'.join(filter(None, safe))}.{ending}"


def exported(format: str, against: str | None, path: Path, access: Access) -> str:
    view, audience = access.view, access.audience
    with path.open("w", encoding="utf-8", newline="") as out:
        export(view, format, out, against=against)
    # The names of the file and of its branches are the GM's own words.
    if audience.is_gm:
        parts = [access.source.path.stem, "" if view.branch == MAIN else view.branch]
    else:
        parts = ["campaign", "players" if audience.seat is None else f"seat-{audience.seat}"]
    if against is not None:
        parts += ["against", view.projection.branch(view.history.on(against).branch.name)]
    if format == "roster":
        parts.append("roster")
    return _named(parts, _ENDINGS.get(format, format))


def backed_up(path: Path, access: Access) -> str:
    backup(access.campaign, path)
    return _named([access.source.path.stem, "backup", f"{datetime.now():%Y-%m-%d-%H%M}"], "afflict")
