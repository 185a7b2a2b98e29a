"""Every type of attack. A new effect is a module with an `EFFECT`, and a line here."""

from afflict.rulesets.dice_pool import acid, burning, disease, electricity, freezing, poison
from afflict.rulesets.dice_pool.settings import Settings
from afflict.rulesets.dice_pool.state import Effect

MODULES = {
    "acid": acid,
    "burning": burning,
    "disease": disease,
    "electricity": electricity,
    "freezing": freezing,
    "poison": poison,
}

EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(("pierce", "slash", "blunt", "force"), Effect()),
    **{name: module.EFFECT for name, module in MODULES.items()},
}


class SettingsWithEffects(Settings):
    """The rules that every effect is built on reach the effects through this, and import none."""

    effects = EFFECTS
