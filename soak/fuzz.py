"""Fuzz the command parser.

A mangled line is refused with a message, or logged in a spelling that reads back the same. A line
that is only typed carelessly means what the clean one does.
"""

import re
import unicodedata
from collections import Counter
from random import Random

from afflict import Campaign, ExpectationFailed, Refused
from afflict.audit.verify import verify
from afflict.completion import complete
from afflict.engine.dice import TypedDice
from soak.commands import RULESETS, Commands
from soak.games import run_games

LINES_IN_A_GAME = 500

_SCRAPS = (
    *'"""\',,==##;./%-+ \t\\[]{}<>:0199',
    *"\0\x1b\x7f\x85\xa0\u0301\u0345\u200b\u202e\u2028\ud800\ufeff“”’ßİſ²٣😀",
    *("none", "auto", "auto rest", " rolls ", " vs ", "yes", "hidden", "refused", "expect "),
    *("-1", "1e9", "nan", "inf", "1_0", "0x10", "1.5", "9" * 50, "9" * 5000, "x" * 199, "%s"),
    *(" rolls 1 vs 1", " rolls auto", " count=2", " default", ".default", '""', '" "', " 3 rounds"),
)
_CHECKS = ("expect refused {line}", 'expect refused "no" {line}', "expect {tail}")


def mangled(line: str, other: str, random: Random) -> str:
    for _ in range(random.choice((1, 1, 2, 3))):
        edges = [0, len(line), *(edge.start() for edge in re.finditer(r"\b", line))]
        start = random.choice(edges) if random.random() < 0.7 else random.randint(0, len(line))
        end = random.choice((start, start, start + 1, max(start, random.choice(edges))))
        scrap = random.choice(_SCRAPS)
        middle = random.choice((scrap, scrap, scrap, "", f'"{line[start:end]}"', other[start:]))
        line = line[:start] + middle + line[end:]
    if random.random() < 0.15:
        return random.choice(_CHECKS).format(line=line, tail=line.partition(" ")[2])
    return line


def careless(line: str, random: Random) -> str:
    """The same command, as a person or a word processor might leave it."""
    pieces = line.split('"')
    for index in range(0, len(pieces), 2):
        piece = re.sub("=", lambda _: random.choice(("=", " = ", "= ", " =")), pieces[index])
        piece = re.sub(",", lambda _: random.choice((",", ", ", " , ")), piece)
        pieces[index] = re.sub(" ", lambda _: random.choice((" ", "  ", "\t", "\xa0")), piece)
    line = '"'.join(pieces)
    if '""' not in line:  # Curly quotes inside straight ones are part of a name.
        line = re.sub('"([^"]*)"', lambda span: random.choice((span[0], f"“{span[1]}”")), line)
    line = line.replace("'", "’").replace("defense", "defence")
    line = random.choice((str.upper, str.lower, str.title, str))(line)
    line = unicodedata.normalize(random.choice(("NFC", "NFD")), line)
    return random.choice(("", "\ufeff", " \t")) + line + random.choice(("", "\r", ' # a "remark'))


def _reading(campaign: Campaign, line: str) -> str:
    try:
        parsed = campaign.ruleset.language.parse(line, campaign.view().state())
        return (parsed.text + TypedDice(parsed.rolls).clause()).casefold()
    except Refused:
        return "refused"


def _try_line(campaign: Campaign, line: str) -> str:
    language, head = campaign.ruleset.language, campaign.head
    complete(campaign.view(), line)
    try:
        entry = campaign.execute(line)
    except (Refused, ExpectationFailed) as error:
        assert 0 < len(str(error)) < 2000, "the message is empty, or repeats a flood"
        assert campaign.head == head, "a refused line was logged"
        return "refused"
    if entry is None:
        return "made no entry"
    before = campaign.view().state(head)
    typed, logged = language.parse(line, before), language.parse(entry.command, before)
    assert typed[:2] == logged[:2], f"it was logged as {entry.command!r}, which reads differently"
    return "accepted"


def fuzz(seed: int, tally: Counter[str]) -> None:
    random = Random(seed)
    commands = Commands(RULESETS[seed % len(RULESETS)], random)
    first, line = commands.opening()
    with Campaign.create(first) as campaign:
        try:
            campaign.submit(line)
            for _ in range(LINES_IN_A_GAME):
                state = campaign.view().state()
                line = clean = commands.line(state)
                if not clean.startswith(("note", "say", "whisper")):
                    line = careless(clean, random)
                    readings = _reading(campaign, line), _reading(campaign, clean)
                    assert readings[0] == readings[1], readings
                if len(state.characters) < 2 or random.random() < 0.2:
                    _try_line(campaign, clean)
                    state = campaign.view().state()
                line = mangled(clean, commands.line(state), random)
                tally[_try_line(campaign, line)] += 1
            verdict = verify(campaign)
            assert verdict.sound, verdict.faults
        except Exception as error:
            error.add_note(f"The line was {line[:300]!r}")
            error.add_note(f"Reproduce it with: python -m soak.fuzz --seed {seed} --games 1")
            raise


if __name__ == "__main__":
    run_games(fuzz, __doc__, games=400)
