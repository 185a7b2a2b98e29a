"""House rules: reading them from TOML files, and showing those in force."""

from afflict.house_rules.files import load_rules, read_rules, with_rule_file, with_rule_files
from afflict.house_rules.in_force import (
    RulesInForce,
    changed_settings,
    rules_as_toml,
    rules_in_force,
    rules_of,
)

__all__ = [
    "RulesInForce",
    "changed_settings",
    "load_rules",
    "read_rules",
    "rules_as_toml",
    "rules_in_force",
    "rules_of",
    "with_rule_file",
    "with_rule_files",
]
