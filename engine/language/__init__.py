"""Lines to commands, and commands to lines."""
