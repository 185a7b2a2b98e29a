from afflict.actions.reading import Show
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Show, options.branch)
