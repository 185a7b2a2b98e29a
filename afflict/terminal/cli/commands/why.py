from afflict.actions.reading import Why
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Why, options.branch)
