"""The chances of the dice-pool rules, for questions and for forecasts."""
