"""The command line and the console, which draw replies and hold no rule."""
