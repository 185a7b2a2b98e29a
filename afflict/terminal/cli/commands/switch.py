from afflict.actions.disputes import Switch
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Switch, options.author)
