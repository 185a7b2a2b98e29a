"""Making a players' export, and editing it by hand."""

import io
import json

from afflict import Campaign
from afflict.audit.export import export
from afflict.audit.export.players import checksum


def lines_of(log, **audience):
    out = io.StringIO()
    with Campaign.open(log, read_only=True) as campaign:
        export(campaign.view(player=True, **audience), "jsonl", out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


def saved(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return path


def forged_by_hand(lines, number, change):
    change(lines[number])
    lines[number]["checksum"] = checksum(lines[number], lines[number]["events"])
    return lines


def first(events, tag):
    return next(each for each in events if (each[0] if type(each) is list else each["type"]) == tag)
