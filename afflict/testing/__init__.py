"""The property checks of the engine, for any ruleset."""
