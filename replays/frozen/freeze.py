"""Freeze a log of a ruleset as this version writes it: `python replays/frozen/freeze.py RULESET`.

A frozen log is never made again. When a version or the format is raised, add a new one beside it.
"""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from afflict import Campaign, play_script
from afflict.amend import amend
from afflict.branching import branch, switch
from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import FORMAT, EntryOf
from afflict.events.store.branches import Branch, Switch
from afflict.rulesets import find_ruleset

FOLDER = Path(__file__).parent

_INSERTED = {
    "d20": (12, "expose Dara malice"),
    "dice-pool": (17, "hit Ila poison 2"),
    "lur-asko": (12, "coat D'Arcy arrow A1 rolls 11"),
}


def play(name: str, path: Path) -> None:
    """Every event, an undo and a redo, a request id, an amended branch, a plain one, a switch."""
    parts = (FOLDER / f"{name}.encounter", FOLDER / "table.txt")
    script = "".join(part.read_text(encoding="utf-8") for part in parts)
    with play_script(script, path, author="GM") as campaign:
        campaign.submit("dice auto", request_id="last-orders", author="bot")
        entry, command = _INSERTED[name]
        amend(campaign, entry, command, name="overlooked", insert=True, reason="It was missed.")
        switch(campaign, "main")
        branch(campaign, "aside", 20, reason="What if they had waited?")
        switch(campaign, "aside")
        campaign.submit("undo")
        campaign.submit("next 600")  # Long enough for a snapshot.
        campaign.submit("end")
        switch(campaign, "main")


def _shape(kind: Any) -> Any:
    """A type without its prose and its class names: what decides whether stored bytes read."""
    if isinstance(kind, msgspec.inspect.StructType):
        return [f"{field.encode_name}: {_shape(field.type)}" for field in kind.fields]
    name = type(kind).__name__.removesuffix("Type")
    parts = [
        str(_shape(each) if isinstance(each, msgspec.inspect.Type) else each)
        for field in ("types", "item_types", "item_type", "key_type", "value_type", "values")
        if (value := getattr(kind, field, None))
        for each in (value if isinstance(value, tuple) else (value,))
    ]
    return f"{name}[{', '.join(parts)}]" if parts else name


def stored_shapes(ruleset: AnyRuleset) -> dict[str, list[str]]:
    envelope = {"(entry)": EntryOf[Any], "(branch)": Branch, "(switch)": Switch}
    kinds = {**envelope, **ruleset.event_types}
    return {tag: _shape(msgspec.inspect.type_info(kind)) for tag, kind in kinds.items()}


def current_log(ruleset: AnyRuleset) -> Path:
    return FOLDER / f"{ruleset.name}-{ruleset.version}-format-{FORMAT}.afflict"


def freeze(name: str) -> None:
    ruleset = find_ruleset(name)
    path = current_log(ruleset)
    play(name, path)
    branches = {}
    with Campaign.open(path, read_only=True) as campaign:
        names = [each.name for each in campaign.branches]
    for each in names:
        with Campaign.open(path, branch=each, read_only=True) as campaign:
            sheets = campaign.sheets()
            branches[each] = {
                "hash": campaign.history.entry(campaign.head).public_hash,
                "time": sheets["time"],
                "characters": sheets["characters"],
            }
    expected = {"branches": branches, "shapes": stored_shapes(ruleset)}
    path.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    freeze(sys.argv[1])
