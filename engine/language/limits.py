"""The stated limits. Input past one is refused."""

from afflict.events.wording import YEAR_MS

POOL_DICE = 1_000
DIE_SIDES = 1_000
CHARACTERS = 10_000
POINTS = 1_000_000
"""Hit points, and any other count that a command gives."""
EVENTS_PER_COMMAND = 1_000_000
DICE_PER_COMMAND = 2_000_000
NEIGHBOURS_PER_COMMAND = 5_000_000
"""Characters looked at, to find who is within reach of an effect."""
NAME_LETTERS = 200
NOTE_LETTERS = 10_000
LINE_BYTES = 16_000_000
LINE_WORDS = 1_000_000
ACCENTS_ON_A_LETTER = 30
"""Unicode's own bound for stream-safe text. Sorting a longer run takes quadratic time."""
CLOCK_MS = 10_000 * YEAR_MS
SEED = 2**64 - 1
