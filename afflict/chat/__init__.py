"""afflict in Discord. It draws the dispatcher's outcomes as messages, and holds no rule."""
