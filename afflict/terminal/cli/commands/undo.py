from afflict.terminal.cli.commands.do import restoring

command = restoring("undo", "Take back the last command, timers and all. The log keeps both.")
