"""The rulesets, built in or registered by other packages, each loaded when first named."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module

from afflict.engine.language.refusals import closest, unknown
from afflict.engine.ruleset import AnyRuleset
from afflict.events.errors import AfflictError
from afflict.events.shared import Began
from afflict.rulesets.plugins import BrokenRuleset as BrokenRuleset
from afflict.rulesets.plugins import load, registered

_BUILT_IN = {
    "dice-pool": ("dice_pool", "DicePool"),
    "lur-asko": ("lur_asko", "LurAsko"),
    "d20": ("d20.ruleset", "D20"),
}


def installed_rulesets() -> list[str]:
    return [*_BUILT_IN, *sorted(registered().keys() - _BUILT_IN.keys())]


@cache
def find_ruleset(name: str) -> AnyRuleset:
    if name in _BUILT_IN:
        module, class_name = _BUILT_IN[name]
        ruleset: AnyRuleset = getattr(import_module(f"{__name__}.{module}"), class_name)()
        return ruleset
    if points := registered().get(name):
        return load(name, points)
    names = installed_rulesets()
    refusal = unknown("ruleset", name, names)
    raise refusal if closest(name, names) else type(refusal)(f"{refusal}, or install its plug-in")


def working_rulesets() -> Iterator[AnyRuleset]:
    """The built-in ones come first, so that a caller who stops there looks for no plug-in."""
    yield from map(find_ruleset, _BUILT_IN)
    for name in installed_rulesets()[len(_BUILT_IN) :]:
        with suppress(BrokenRuleset):
            yield find_ruleset(name)


def ruleset_for(began: Began) -> AnyRuleset:
    """The ruleset of a log, or else a stand-in that can read its entries and nothing more."""
    try:
        return find_ruleset(began.ruleset)
    except BrokenRuleset as error:
        missing = str(error)
    except AfflictError:
        package = f'the package "{began.package}"' if began.package else "the package that has it"
        missing = f'the ruleset "{began.ruleset}" of this log is missing; install {package}'
    from afflict.rulesets.stand_in import StandIn

    return StandIn(began.ruleset, missing)
