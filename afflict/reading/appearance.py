"""How a character seems to those who do not know their secrets."""

from typing import Any

from msgspec import msgpack

from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import KeptSecret
from afflict.events.secrets import SecretEffects
from afflict.events.shared import TimerSet
from afflict.events.state import CharacterT

_PLAIN_FIELDS = ("name", "serial", "benched", "fighting", "marks", "indexes")


def without_effects(
    ruleset: AnyRuleset, who: CharacterT, *unknown: SecretEffects | KeptSecret
) -> CharacterT:
    """A copy of someone that shows only what they would notice of their secret effects."""
    effects = {effect for each in unknown for effect in each.effects}
    causes = {cause for each in unknown for cause in each.causes}
    if not effects and not causes:
        return who
    who, secrecy = msgpack.decode(msgpack.encode(who), type=type(who)), ruleset.secrecy
    for effect in effects:
        if secrecy.lasts(who, effect):
            secrecy.remove(who, effect)
    timers, who.timers = who.timers, {}
    for key, timer in timers.items():
        secret = secrecy.effect_of(TimerSet(who.name, key, timer.due_ms)) in effects
        if secret and (cover := secrecy.cover_timer(key)):
            who.timers[cover] = timer
        elif key.startswith(secrecy.plain_timers) or not (secret or timer.cause in causes):
            who.timers[key] = timer
    who.aims = {key: moment for key, moment in who.aims.items() if key in who.timers}
    return who


def without_numbers(ruleset: AnyRuleset, who: CharacterT, settings: Any) -> CharacterT:
    """A blank character, with only what anyone can see of this one."""
    plain = ruleset.secrecy.plain_fields
    fields = {field: getattr(who, field) for field in (*_PLAIN_FIELDS, *plain)}
    if "group" in ruleset.traits.shared:
        fields["group"] = who.group
    sheet = ruleset.sheet(who, settings) if plain else {}
    appearance = {
        "looks": _how_hurt(ruleset, who, settings),
        "conditions": _conditions(ruleset, who, settings),
        **{key: sheet[key] for key in plain if key in sheet and _is_in_words(sheet[key])},
    }
    return type(who)(**fields, secret=True, appearance=appearance)


def _is_in_words(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return isinstance(value, bool)


def _how_hurt(ruleset: AnyRuleset, who: CharacterT, settings: Any) -> str | None:
    for gauge in ruleset.gauges(who, settings):
        if gauge.fuller == "better" and gauge.most is not None:
            if gauge.value >= gauge.most > 0:
                return "unhurt"
            return "hurt" if 2 * gauge.value > gauge.most else "badly hurt"
    return None


def _conditions(ruleset: AnyRuleset, who: CharacterT, settings: Any) -> list[str]:
    declared: list[str] | None = ruleset.secrecy.conditions(who)
    if declared is not None:
        return declared
    return [
        each.text
        for each in ruleset.conditions(who, settings)
        if (each.grave or each.key not in ruleset.traits) and not any(map(str.isdigit, each.text))
    ]
