"""Holding each visible seeded die against the seal that it was rolled under."""

from collections.abc import Iterable

import msgspec

from afflict.audit.export.jsonl import Record
from afflict.audit.players_check.record import Line
from afflict.audit.players_check.trust import Matter, Trust
from afflict.audit.verdict import Flaw
from afflict.engine.dice import seeded_faces, show_roll
from afflict.events.event import Called, Frozen
from afflict.events.seals import commitment_of, dice_key, mixed
from afflict.events.state import Seal

_MOST_SIDES = 2**32 - 1


class _SealFacts(Frozen):
    number: int
    commitment: str
    mix: str
    opened: str


class _StirFacts(Frozen):
    word: str
    mix: str


class _DiceFacts(Frozen):
    key: str
    sides: int
    faces: list[tuple[int, ...]]
    typed: list[bool] | Called


def opened_secrets(line: Line) -> Iterable[str]:
    return (str(event.get("opened")) for event in line.events if event.get("type") == "sealed")


class SealCheck:
    """Takes the entries in order. It needs no ruleset, so it works without a plug-in."""

    def __init__(self, secrets: Iterable[str], trust: Trust) -> None:
        self.dice_checked = 0
        self._secrets = {commitment_of(secret): secret for secret in secrets}
        self._trust = trust
        self._seal: Seal | None = None
        self._key = b""
        """Where the present seal's dice come from, if it was opened later."""
        self._last_change = 0

    def check(self, line: Line) -> None:
        if 0 < line.restores < self._last_change:
            raise Flaw("takes back a seal or a stirred word")
        for index, event in enumerate(line.events):
            if event.get("type") == "sealed":
                self._take(self._sealed(msgspec.convert(event, _SealFacts)), line)
            elif event.get("type") == "stirred":
                self._take(self._stirred(msgspec.convert(event, _StirFacts)), line)
            elif isinstance(event.get("dice"), dict):
                self._check_roll(event, index, line)

    def _sealed(self, facts: _SealFacts) -> Seal:
        before = self._seal
        if before and commitment_of(facts.opened) != before.commitment:
            raise Flaw(f"opens a secret that seal {before.number} did not commit to")
        in_order = facts.number > before.number if before else not facts.opened
        if not in_order or facts.mix != mixed(before, facts.commitment):
            raise Flaw("does not follow from the seals and words before it")
        return Seal(facts.number, facts.commitment, facts.mix)

    def _stirred(self, facts: _StirFacts) -> Seal:
        if self._seal is None or facts.mix != mixed(self._seal, facts.word):
            raise Flaw("does not follow from the seals and words before it")
        return Seal(self._seal.number, self._seal.commitment, facts.mix)

    def _take(self, seal: Seal, line: Line) -> None:
        if not line.nonce or len(line.events) > 1:
            raise Flaw("holds a seal or a stirred word that its receipt does not cover")
        self._seal, self._last_change = seal, line.entry
        secret = self._secrets.get(seal.commitment)
        self._key = dice_key(secret, seal.mix) if secret else b""
        if not secret:
            self._trust.note(Matter.UNOPENED, line.entry)

    def _check_roll(self, event: Record, index: int, line: Line) -> None:
        dice, note = msgspec.convert(event["dice"], _DiceFacts), self._trust.note
        if isinstance(dice.typed, Called):
            note(Matter.TYPED, line.entry)
            return
        if len(dice.typed) != len(dice.faces) or not 0 < dice.sides <= _MOST_SIDES:
            raise Flaw("holds a die that cannot be")
        for pool, (faces, typed) in enumerate(zip(dice.faces, dice.typed, strict=True)):
            if not faces:
                if pool == 0 and event.get("by"):
                    note(Matter.HIDDEN_ROLL, line.entry)
            elif typed:
                note(Matter.TYPED, line.entry)
            elif self._seal is None:
                note(Matter.UNSEALED, line.entry)
            elif not dice.key or (index, pool) in line.unseen_pools:
                note(Matter.HIDDEN_ROLL, line.entry)
            elif not self._key:
                note(Matter.UNOPENED, line.entry)
            else:
                self._check_pool(
                    faces, seeded_faces(self._key, dice.key, pool, dice.sides, len(faces))
                )

    def _check_pool(self, faces: tuple[int, ...], fair: tuple[int, ...]) -> None:
        if faces != fair:
            raise Flaw(
                "holds dice that its seal does not give",
                f"The export has {show_roll((faces,))}, and the seal gives {show_roll((fair,))}.",
            )
        self.dice_checked += len(faces)
