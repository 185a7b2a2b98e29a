"""The rulesets, built in or registered by other packages, each loaded when first named."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from afflict.engine.refusals import unknown
from afflict.engine.ruleset import AnyRuleset

ENTRY_POINT_GROUP = "afflict.rulesets"

_BUILT_IN = {
    name: EntryPoint(name, value, ENTRY_POINT_GROUP)
    for name, value in (
        ("dice-pool", "afflict.rulesets.dice_pool:DicePool"),
        ("lur-asko", "afflict.rulesets.lur_asko:LurAsko"),
    )
}


def installed_rulesets() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)} | _BUILT_IN


@cache
def find_ruleset(name: str) -> AnyRuleset:
    point = _BUILT_IN.get(name) or installed_rulesets().get(name)
    if point is None:
        raise unknown("ruleset", name, installed_rulesets())
    ruleset: AnyRuleset = point.load()()
    return ruleset
