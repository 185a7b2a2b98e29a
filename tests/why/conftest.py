import pytest

from afflict import play_script


@pytest.fixture
def play(tmp_path):
    """A campaign from a script, in memory or in a file of the scratch folder."""
    campaigns = []

    def run(script, file=None):
        lines = [line.strip() for line in script.strip().splitlines()]
        campaigns.append(play_script(lines, file and tmp_path / file))
        return campaigns[-1]

    yield run
    for campaign in campaigns:
        campaign.close()


@pytest.fixture
def entries_read(monkeypatch):
    """How many records each read of a log asked for."""
    from afflict.events.store.log import Log

    counts, records = [], Log.records

    def counting(log, line, first, last, previous):
        counts.append(max(last - first + 1, 0))
        return records(log, line, first, last, previous)

    monkeypatch.setattr(Log, "records", counting)
    return counts
