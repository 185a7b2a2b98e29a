from afflict.actions.disputes import Branches
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Branches, options.branch)
