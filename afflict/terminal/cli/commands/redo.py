from afflict.terminal.cli.commands.do import restoring

command = restoring("redo", "Put back the command that was last undone.")
