import pytest
from click.testing import CliRunner
from plugin_packages import fever_installed, install_changed_fever, use_site  # noqa: F401

from afflict.terminal.cli import afflict


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command line in this process, in a scratch folder. Gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        done = CliRunner().invoke(afflict, [*map(str, arguments)], stdin, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.stdout if "--json" in arguments or "export" in arguments else done.output

    return run
