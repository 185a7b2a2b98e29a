from afflict.actions.disputes import Diff
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Diff, options.branch, options.full)
