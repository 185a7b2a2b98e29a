"""House rules: reading them from TOML files, and showing those in force."""

from afflict.house_rules.files import (
    apply_rules,
    load_rules,
    read_rules,
    with_rule_file,
    with_rule_files,
)
from afflict.house_rules.in_force import (
    RulesInForce,
    changed_settings,
    rules_as_toml,
    rules_in_force,
    rules_of,
)
from afflict.house_rules.stored import keep_definitions, opening_line

__all__ = [
    "RulesInForce",
    "apply_rules",
    "changed_settings",
    "keep_definitions",
    "load_rules",
    "opening_line",
    "read_rules",
    "rules_as_toml",
    "rules_in_force",
    "rules_of",
    "with_rule_file",
    "with_rule_files",
]
