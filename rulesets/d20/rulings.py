"""The rules that the interpreter cites."""

from afflict.engine.rule import Rule, Source

AFFLICTION = Rule("affliction", "An affliction runs as its definition says.", Source.TABLE)
"""The definition may be the GM's own, so `why` does not credit this rule to the book."""
EXHAUSTION = Rule("exhaustion", "The sixth level of exhaustion is death.")
TIMING = Rule(
    "timing",
    "What happens at the start or the end of a turn happens at the next one to come, and once in "
    "a round. Outside the order, it happens a round length after the exposure, the last time, or "
    "leaving the order.",
    Source.RULING,
    ("round_length",),
)
AGAIN = Rule(
    "second_exposure",
    "A second exposure is saved against like the first. A failure deals its first damage again, "
    "restarts its duration and its count of saves, and moves it on if it has stages. It leaves "
    "an onset as it is, and there are never two copies.",
    Source.RULING,
)
DOWN = Rule(
    "down",
    "At 0 hit points someone is down. Their repeated saves and damage wait until they get up, "
    "and are then timed afresh. Durations run on.",
    Source.RULING,
)
IMMUNE = Rule(
    "immune",
    "No damage is rolled for someone immune to it. An affliction that leaves only conditions "
    "does not linger on someone immune to them.",
    Source.RULING,
)
DEATH = Rule(
    "death",
    "The dead have 0 hit points and suffer nothing, though durations run on. They are revived "
    "with 1 hit point, at most 5 levels of exhaustion, and whatever afflictions are left.",
    Source.RULING,
)
