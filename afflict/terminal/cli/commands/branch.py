from afflict.actions.disputes import Branch
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Branch, options.author, options.branch)
