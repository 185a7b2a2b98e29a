"""The engine's property checks, as a pytest kit for any ruleset."""

from afflict.testing.kit import RulesetChecks

__all__ = ["RulesetChecks"]
