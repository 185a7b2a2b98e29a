from afflict.actions.disputes import Amend
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Amend, options.author, options.branch, options.full)
