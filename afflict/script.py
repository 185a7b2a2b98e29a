"""Playing a script of commands, a line at a time: into a new campaign, or one in progress."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from afflict.campaign import Campaign, FilePath, begins_campaign, ruleset_named_by
from afflict.engine.expect import is_expectation
from afflict.engine.language import limits
from afflict.engine.language.refusals import ExpectationFailed, LimitExceeded, Malformed, Refused
from afflict.engine.language.words import tidy
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError
from afflict.house_rules import apply_rules, with_rule_file, with_rule_files
from afflict.reading.audience import GM, Audience
from afflict.roster import add_lines

MOST_LOADED_BYTES = 20_000_000
_ROSTERS = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
UTF_16_MARKS = tuple(
    mark.decode(errors="surrogateescape") for mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
)
IS_UTF_16 = (
    "this file is UTF-16, which PowerShell's `>` writes; "
    "save it as UTF-8, or export it again with -o"
)


def read_lines(file: BinaryIO) -> Iterator[str]:
    """A script's lines, with the house rules of any file that it names.

    Bytes that are not UTF-8 pass through, to be refused with their line.
    """
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
    lines = iter(partial(text.readline, limits.LINE_BYTES + 2), "")
    folder = Path(str(getattr(file, "name", ""))).parent
    return with_rule_files(map(_checked, lines), folder)


def _checked(line: str) -> str:
    if line.startswith(UTF_16_MARKS):
        raise Malformed(IS_UTF_16)
    return line.removesuffix("\n")


def play_script(
    script: str | Iterable[str],
    log: FilePath | None = None,
    *,
    name: str = "script",
    author: str | None = None,
    on_entry: Callable[[Campaign, Entry], object] | None = None,
    audience: Audience = GM,
) -> Campaign:
    """Play a script's text or lines into a new campaign: in memory, or in the new file `log`.

    If a line fails, the error's `where` names it, and no file is left. The error tells only what
    the `audience` may know.
    """
    lines = io.StringIO(script, newline=None) if isinstance(script, str) else script
    campaign, number, line = None, 1, ""
    with ExitStack() as transaction:
        try:
            for line in lines:
                entry = None
                if campaign:
                    entry = campaign.execute(line)
                elif tidy(line):
                    campaign = transaction.enter_context(
                        Campaign.create(line, author=author).batch()
                        if log is None
                        else Campaign.draft(line, log, author=author)
                    )
                    entry = campaign.history.entry(1)
                if campaign and entry and on_entry:
                    on_entry(campaign, entry)
                number += 1  # Counted here, since reading a line may fail too.
        except (Refused, ExpectationFailed) as error:
            shown: AfflictError = error
            if campaign and not audience.is_gm:
                reason = campaign.view_for(audience).projection.error(error, line)
                kind = Refused if isinstance(error, Refused) else ExpectationFailed
                shown = error if reason is error else kind(str(reason))
            shown.where = f"{name}, line {number}"
            raise shown from None
    if campaign is None:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    return campaign if log is None else Campaign.open(log, author=author)


class Loaded(NamedTuple):
    """The entries that a script or a roster added."""

    branch: str
    first: int
    last: int


def load(
    campaign: Campaign,
    name: str,
    content: bytes,
    *,
    folder: Path | None = None,
    author: str | None = None,
    request_id: str | None = None,
    expected_head: int | None = None,
    expected_branch: str | None = None,
) -> Loaded:
    """Play a script, add a roster (`.csv`) or put house rules (`.toml`) in force: all or none.

    Only with a `folder` may a script name a rule file.
    """
    text = _text_of(name, content)
    entries: list[tuple[str, int]] = []
    with campaign.batch():
        head = campaign.head
        if name.lower().endswith(_ROSTERS):
            lines = _roster_lines(campaign, name, text)
        elif name.lower().endswith(".toml"):
            lines = iter([(0, f"rule {_house_rules(campaign, name, content)}")])
        else:
            lines = enumerate(io.StringIO(text, newline=None), 1)
        for number, written in lines:
            try:
                line = written
                if folder:
                    line = with_rule_file(written, campaign.ruleset, folder, campaign)
                if not entries:
                    line = _without_ruleset(campaign, line)
                if is_expectation(line):
                    # A request that is sent again finds its entries there, and was checked then.
                    if not entries or entries[-1][1] > head:
                        campaign.check(line)
                elif tidy(line):
                    entry = campaign.submit(
                        line,
                        author=author,
                        request_id=request_id and f"{request_id}/{len(entries)}",
                        expected_head=None if entries else expected_head,
                        expected_branch=expected_branch,
                    )
                    entries.append((entry.branch, entry.number))
            except (Refused, ExpectationFailed) as error:
                error.where = f"{name}, line {number}" if number else name
                raise
    if not entries:
        raise Malformed(f"{name} has nothing to load")
    return Loaded(entries[0][0], entries[0][1], entries[-1][1])


def _text_of(name: str, content: bytes) -> str:
    if name.lower().endswith(_WORKBOOKS):
        raise Malformed(f"{name} is a workbook; save it as CSV UTF-8, and load that")
    if len(content) > MOST_LOADED_BYTES:
        raise LimitExceeded(f"{name} is larger than the limit of {MOST_LOADED_BYTES // 10**6} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Malformed(f"{name} is not UTF-8 text; save it as UTF-8, or as CSV UTF-8") from None


def _house_rules(campaign: Campaign, name: str, content: bytes) -> str:
    return apply_rules(name, campaign.ruleset, campaign.view().state(), content)


def _roster_lines(campaign: Campaign, name: str, text: str) -> Iterator[tuple[int, str]]:
    try:
        yield from add_lines(text, campaign.ruleset, campaign.view().state())
    except Refused as error:
        error.where = f"{name}, {error.where}" if error.where else name
        raise


def _without_ruleset(campaign: Campaign, line: str) -> str:
    """A prepared script may also stand alone. Of its first line, only the house rules count."""
    if not begins_campaign(line):
        return line
    if (wanted := ruleset_named_by(line).name) != campaign.ruleset.name:
        raise Refused(f"this is for {wanted}, and the campaign is {campaign.ruleset.name}")
    settings = " ".join(tidy(line).split(" ")[2:])
    return f"rule {settings}" if settings else ""
