import pytest
from click.testing import CliRunner

from afflict import play_script
from afflict.cli import afflict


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
def run(tmp_path, monkeypatch):
    """The command line, in this process."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(
            afflict, list(map(str, arguments)), stdin, catch_exceptions=False
        )
        assert status is None or result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def entries_read(monkeypatch):
    """How many records each read of a log asked for."""
    from afflict.events.log import Log

    counts, records = [], Log.records

    def counting(log, line, first, last, previous):
        counts.append(max(last - first + 1, 0))
        return records(log, line, first, last, previous)

    monkeypatch.setattr(Log, "records", counting)
    return counts
