"""What is said at the table in each ruleset. A `?` stands for a small number."""

from typing import NamedTuple


class Game(NamedTuple):
    hero: str
    """The traits of a member of the party."""
    foe: str
    attacks: tuple[str, ...]
    """Each takes a target. The first also has a `secret=yes` form."""
    aftercare: tuple[str, ...]
    """Each takes a member of the party. Together they leave that member sound."""
    blow: str
    """An attack on John with its dice given, so that it does the same in every campaign."""
    corrected_blow: str
    key: str
    """The value on John's sheet that the blow changes."""
    settled_key: str
    """One that has not changed since he was added."""
    odds: str


GAMES = {
    "dice-pool": Game(
        hero='hp=60 defense=3 attack.sword="slash 5"',
        foe='hp=2? defense=2 attack.claw="pierce 4 poison 3"',
        attacks=(
            "hit {} disease ?",
            "hit {} poison ?",
            "hit {} slash ?",
            "hit {} acid ?",
            "hit {} burning ?",
            "hit {} electricity ?",
            "hit {} freezing ? skill=3",
        ),
        aftercare=("cure {} disease", "set {} hp=60 max_hp=60"),
        blow="hit John poison 5 rolls 6,6,6,2,1 vs 3,3,3",
        corrected_blow="hit John poison 5 rolls 6,6,6,6,1 vs 3,3,3",
        key="hp",
        settled_key="defense",
        odds="poison 13 vs 3",
    ),
    "lur-asko": Game(
        hero="injury_factor=30 attack.sword=A9",
        foe="injury_factor=1? attack.claw=B8",
        attacks=(
            "dose {} C1?",
            "hit {} A1?",
            "hit {} B1? damage=?",
            "hit {} A?/B?",
            "hit {} A1?/C? halved",
            "resist {} ?0% name=elixir for=1h",
            "treat {} A?",
        ),
        aftercare=("treat {} C", "revive {}"),
        blow="hit John A40",
        corrected_blow="hit John A30",
        key="points.A",
        settled_key="injury_factor",
        odds="A15 vs 10 hits=6 chance=60% every=10s",
    ),
    "d20": Game(
        hero='hp=90 save.con=3 attack.sword="damage 1d8+3 slashing"',
        foe="hp=3? save.con=1 attack.claw=serpent-venom",
        attacks=(
            "expose {} pale-tincture",
            "expose {} burnt-othur-fumes",
            "expose {} crawler-mucus",
            "expose {} spiders-sting",
            "expose {} malice",
            "ongoing {} 1d? fire save=dex dc=12",
            "damage {} 1d8+? slashing",
        ),
        aftercare=("cure {} pale-tincture", "set {} hp=90"),
        blow="expose John burnt-othur-fumes rolls 2; 3,3,3",
        corrected_blow="expose John burnt-othur-fumes rolls 2; 4,4,4",
        key="hp",
        settled_key="save.con",
        odds="burnt-othur-fumes vs 2 hp=30",
    ),
}
