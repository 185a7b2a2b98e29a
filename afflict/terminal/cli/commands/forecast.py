from afflict.actions.reading import Forecast
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import subcommand_for

command = subcommand_for(Forecast, options.branch)
