"""Finding and loading the rulesets that other packages register."""

from typing import TYPE_CHECKING

from afflict.engine.flaws import flaws_of
from afflict.engine.ruleset import AnyRuleset, Ruleset
from afflict.events.errors import AfflictError
from afflict.events.wording import folded

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "afflict.rulesets"


class BrokenRuleset(AfflictError):
    """A plug-in is installed, and cannot be used."""


def registered() -> "dict[str, list[EntryPoint]]":
    from importlib.metadata import entry_points  # It is slow to load, and seldom needed.

    points: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        points.setdefault(folded(point.name), []).append(point)
    return points


def load(name: str, points: "list[EntryPoint]") -> AnyRuleset:
    packages = [point.dist.name if point.dist else point.module for point in points]
    broken = f'the ruleset "{name}" from {" and ".join(sorted(packages))} cannot be used'
    if points[1:]:
        raise BrokenRuleset(f"{broken}: it is registered twice; uninstall one of them")
    try:
        found = points[0].load()
        if not (isinstance(found, type) and issubclass(found, Ruleset)):
            raise TypeError("it is not a subclass of afflict.plugin.Ruleset")
        ruleset: AnyRuleset = found()
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise BrokenRuleset(f"{broken}: loading {points[0].value} failed with {problem}") from error
    flaws = flaws_of(ruleset)
    if not flaws and ruleset.name != name:
        flaws = [f'its class has name = "{ruleset.name}", which must be "{name}"']
    if flaws:
        raise BrokenRuleset(f"{broken}: {'; '.join(flaws)}")
    ruleset.package = packages[0]
    return ruleset
