"""What must hold of any script under any ruleset. Each property plays the script and asserts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from afflict.audit.verify import verify
from afflict.campaign import Campaign
from afflict.engine.dice import RollRequest, TypedDice, TypedRoll
from afflict.engine.game import Game
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import quoted
from afflict.engine.sheets import flattened, sheet_of
from afflict.engine.turns import Wait
from afflict.events.entry import Entry
from afflict.events.event import AnyState, Dice, Rolled
from afflict.events.wording import duration
from afflict.reading.sheets import outlook
from afflict.reading.view import entry_record
from afflict.testing.invariants import check_entry, check_snapshot
from afflict.testing.scripts import HIDDEN, SECRET

Script = list[str]

_NEVER_UNDONE = ("seal", "stir")


@contextmanager
def begun(script: Script) -> Iterator[Campaign]:
    with Campaign.create(script[0]) as campaign, campaign.batch():
        yield campaign


def played(campaign: Campaign, lines: Iterable[str]) -> Iterator[Entry]:
    """The entry of each line that is accepted."""
    for line in lines:
        with suppress(Refused):
            yield campaign.submit(line)


def _live(campaign: Campaign) -> AnyState:
    """The very state that the rules work on. A view's copy of it would hide their mistakes."""
    return campaign.live_state


def _straight(script: Script) -> Script:
    """The lines after the first, without those whose meaning depends on the entries around them."""
    return [line for line in script[1:] if line not in ("undo", "redo")]


def _verb(line: str) -> str:
    return line.partition(" ")[0]


def _dice(entries: Iterable[Entry]) -> list[Dice]:
    return [event.dice for entry in entries for event in entry.events if isinstance(event, Rolled)]


def events_are_sound(script: Script) -> None:
    with begun(script) as campaign:
        before_ms = 0
        for entry in played(campaign, script[1:]):
            check_entry(campaign.ruleset, entry, before_ms, _live(campaign))
            before_ms = _live(campaign).time_ms


def replay_equals_live(script: Script) -> None:
    with begun(script) as campaign:
        live = [deepcopy(_live(campaign)) for _ in played(campaign, script[1:])]
        for (entry, replayed), state in zip(campaign.history.walk(2), live, strict=True):
            assert replayed == state, f"`{entry.command}` changed what its events do not record"


def deciding_again_gives_the_same(script: Script) -> None:
    with begun(script) as first, begun(script) as second:
        for entry in played(first, script[1:]):
            again = second.submit(entry.command)
            assert again.events == entry.events, f"`{entry.command}` is decided differently twice"


def reopening_changes_nothing(script: Script) -> None:
    with begun(script) as unbroken, TemporaryDirectory() as folder:
        entries = list(played(unbroken, script[1:]))
        path = Path(folder, "campaign.afflict")
        Campaign.create(script[0], path).close()
        for start in range(0, len(entries), 8):
            with Campaign.open(path) as reopened, reopened.batch():
                for entry in entries[start : start + 8]:
                    again = [each.events for each in played(reopened, [entry.command])]
                    assert again == [entry.events], f"`{entry.command}` differs after reopening"


def snapshots_round_trip(script: Script) -> None:
    with begun(script) as campaign:
        for _ in played(campaign, script[1:]):
            check_snapshot(campaign.ruleset, _live(campaign))


def split_waits_equal_one(script: Script) -> None:
    with begun(script) as whole, begun(script) as split:
        for entry in played(whole, _straight(script)):
            lines = [entry.command]
            if entry.command.startswith("wait "):
                wait = whole.ruleset.language.parse(entry.command, _live(whole)).command
                if isinstance(wait, Wait) and isinstance(wait.duration_ms, int) and not wait.stop:
                    third, rest = divmod(wait.duration_ms, 3)
                    lines = [f"wait {duration(ms)}" for ms in (third, third, third + rest)]
            same = _dice(played(split, lines)) == _dice([entry])
            assert same and split.sheets() == whole.sheets(), f"`{entry.command}` differs in parts"


def refusals_change_nothing(script: Script) -> None:
    with begun(script) as campaign:
        for line in script[1:]:
            before = campaign.head, deepcopy(_live(campaign))
            # A roll left over is refused only after the rules have done all their work.
            takes_dice = not campaign.ruleset.language.grammar(_verb(line)).free_text
            for attempt in (f"{line} rolls {'auto; ' * 200}", line) if takes_dice else (line,):
                if not list(played(campaign, [attempt])):
                    after = campaign.head, _live(campaign)
                    assert after == before, f"`{line}` was refused, and left a change behind"


def undo_takes_everything_back(script: Script) -> None:
    with begun(script) as campaign:
        before = campaign.sheets()
        for entry in played(campaign, _straight(script)):
            after = deepcopy(campaign.sheets())
            if _verb(entry.command) in _NEVER_UNDONE:
                continue
            campaign.submit("undo")
            assert campaign.sheets() == before, f"undoing `{entry.command}` leaves a change behind"
            again = _dice(played(campaign, [entry.command])), campaign.sheets()
            assert again == (_dice([entry]), after), f"`{entry.command}` differs after an undo"
            before = after


class _Watched(TypedDice):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[str] = []

    def give(self, request: RollRequest) -> TypedRoll | None:
        self.keys.append(request.key)
        return super().give(request)


def every_roll_is_recorded(script: Script) -> None:
    with begun(script) as campaign:
        ruleset, before = campaign.ruleset, deepcopy(_live(campaign))
        for entry in played(campaign, _straight(script)):
            command, dice = ruleset.language.parse(entry.command, before).command, _Watched()
            Game(ruleset, before).decide(command, entry.number, dice)
            recorded = [each.key for each in _dice([entry])]
            assert recorded == dice.keys, f"`{entry.command}` rolls what no Rolled event records"
            before = deepcopy(_live(campaign))


def rolls_are_keyed_on_their_purpose(script: Script) -> None:
    """No two rolls share their dice, and none moves with the clock or the entry's number."""
    seed, *lines = _straight(script)
    with begun(script) as plain, begun(script) as shifted:
        dice = _dice(played(plain, [seed, *lines]))
        keys: set[str] = set()
        for each in dice:
            assert each.key not in keys, f'two rolls have the key "{each.key}", so the same faces'
            keys.add(each.key)
        later = _dice(played(shifted, [seed, "wait 1h", "clock day 1 00:00", *lines]))
        assert later == dice, "the dice change when the same things happen an hour later"


def sheets_can_be_shown(script: Script) -> None:
    with begun(script) as campaign:
        ruleset = campaign.ruleset
        for entry in played(campaign, script[1:]):
            state = _live(campaign)
            msgspec.json.encode([campaign.sheets(), entry_record(entry)])
            for who in state.characters.values():
                sheet = sheet_of(ruleset, who, state)
                outlook(ruleset, who, state)
                shown: list[Any] = [
                    *ruleset.conditions(who, state.settings),
                    *ruleset.gauges(who, state.settings),
                ]
                for each in shown:
                    assert each.key in sheet | flattened(sheet), f'no sheet key "{each.key}"'
                    if remedy := getattr(each, "remedy", None):
                        ruleset.language.parse(ruleset.language.write(remedy), state)


def players_never_see_the_hidden(script: Script) -> None:
    with begun(script) as campaign:
        lines = (line for line in script[1:] if not _may_show(line))
        list(played(campaign, lines))
        seats = [seat.name for seat in _live(campaign).seats.values()]
        for view in (campaign.view(player=True), *(campaign.view(seat=seat) for seat in seats)):
            told = [line.text for line in view.story(full=True)]
            for each in (*told, *map(entry_record, view.entries()), view.sheets()):
                assert HIDDEN.lower() not in str(each).lower(), f"the players are shown {each}"


def _may_show(line: str) -> bool:
    """Whether a line may bring the hidden one into the open, or into a player's hands."""
    return _verb(line) in ("seat", "rename", "set") and HIDDEN in line


def _shows_numbers(line: str) -> bool:
    return _verb(line) in ("set", "rename") and SECRET in line


def players_never_see_secret_dice(script: Script) -> None:
    with begun(script) as campaign:
        list(played(campaign, (line for line in script[1:] if not _shows_numbers(line))))
        for entry in campaign.view(player=True).entries():
            for event in entry.events:
                if isinstance(event, Rolled) and (event.by or event.who) == SECRET:
                    shown = event.dice.faces[0] or event.dice.called
                    assert not shown, f"the players are shown {SECRET}'s dice in {event}"


def effects_follow_a_new_name(script: Script) -> None:
    """Time passes in the same way for those who go by other names meanwhile."""
    with begun(script) as plain, begun(script) as renamed:
        for entry in played(plain, _straight(script)):
            passes = entry.command == "next" or _verb(entry.command) == "wait"
            names = [*_live(renamed).characters] if passes else []
            there = [f"rename {quoted(name)} Alias{n}" for n, name in enumerate(names)]
            back = [f"rename Alias{n} {quoted(name)}" for n, name in enumerate(names)]
            dice = _dice(played(renamed, [*there, entry.command, *back]))
            same = dice == _dice([entry]) and renamed.sheets() == plain.sheets()
            assert same, f"`{entry.command}` differs under another name"


def the_log_verifies(script: Script) -> None:
    with Campaign.create(script[0]) as campaign:
        list(played(campaign, script[1:]))
        verdict = verify(campaign)
        assert verdict.sound, f"the log does not verify: {verdict}"
