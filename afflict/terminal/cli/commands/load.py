from afflict.actions.files import Load
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Load, options.author, options.branch, options.full)
