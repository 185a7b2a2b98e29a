from afflict.terminal.cli.restoring import restoring

command = restoring("redo", "Put back the command that was last undone.")
