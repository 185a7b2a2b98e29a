"""`backup`: a whole copy of a log in a new file, also while others write."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from afflict.campaign import Campaign, FilePath
from afflict.events.errors import LogError
from afflict.events.event import Frozen
from afflict.events.store.drafts import check_free
from afflict.events.wording import counted
from afflict.reading.narration import Line


class Backup(Frozen):
    file: str
    entries: int
    """How many it has, on all branches together."""
    head: int
    """The last entry of the current branch."""
    receipt: str

    def lines(self) -> Iterator[Line]:
        copied = f"Copied {counted(self.entries, 'entry', 'entries')} to {self.file}."
        yield Line(f"{copied} It ends at entry {self.head}, receipt {self.receipt}.", "summary", 0)


def backup(campaign: Campaign | FilePath, new_path: FilePath) -> Backup:
    """Copy every branch as it stands at one instant. A damaged chain raises `DamagedLog`."""
    path = Path(new_path)
    check_free(path)
    with ExitStack() as stack:
        if not isinstance(campaign, Campaign):
            campaign = stack.enter_context(Campaign.open(campaign, read_only=True))
        with campaign.lock:
            log = campaign.history.log
            if log.writing:
                raise LogError("a backup cannot be made inside a batch; let the batch end first")
            frozen = stack.enter_context(log.frozen())
        history, entries = Campaign(frozen, None, None).history, 0
        for branch in history.branches:
            own = history.on(branch.name)
            entries += sum(1 for _ in own.records(branch.at + 1, own.head))
        frozen.save_as(path)
        last = history.entry(history.head)
        return Backup(str(path), entries, last.number, last.receipt)
