"""What a seat and a watching player may do, and what they can learn by trying."""

import pytest

from afflict import Command
from afflict.actions import Asker, Refusal, Reply, memory
from afflict.actions.catalogue import ACTIONS
from afflict.actions.disputes import Switch
from afflict.actions.offers import offers
from afflict.actions.permissions import allowed_commands
from afflict.help import examples, verbs
from afflict.reading.audience import PLAYERS
from afflict.rulesets import find_ruleset
from tests.actions.conftest import FIGHT

GM, ANN, BOB, WATCHER = Asker(), Asker.of(seat="ann"), Asker.of(seat="Bob"), Asker(PLAYERS)


@pytest.mark.parametrize(
    ("line", "logged"),
    [
        ("hit Ogre", "hit Ogre sword"),
        ("h og b", "hit Ogre bow"),
        ("hit Ogre sword by=john rolls 6652 vs auto", "hit Ogre sword rolls 6,6,5,2 vs auto"),
        ("hit foes", "hit Ogre sword"),
        ("next", "next"),
        ("n", "next up"),
        ("say I rolls 6, honest", "say I rolls 6, honest"),
        ("stir pepper", "stir pepper"),
    ],
)
def test_a_seat_plays_its_own_turn_under_its_own_name(fight, line, logged):
    table = fight("dice auto", "seal")
    assert isinstance(table.handle(ANN, line, short_forms=True), Reply)
    entry = table.campaign.history.entry(table.campaign.head)
    assert (entry.command, entry.author) == (logged, "Ann")


@pytest.mark.parametrize(
    ("asker", "line"),
    [
        (BOB, "next"),
        (BOB, "hit Ogre knife by=Mira"),
        (ANN, "hit Ogre club by=Ogre"),
        (ANN, "hit Ogre slash 40"),
        (ANN, "hit Ogre sword defense=0"),
        (ANN, "hit Ogre sword force"),
        (ANN, "hit Ogre sword poison 9"),
        (ANN, "hit Ogre sword rolls 6666 vs 11"),
        (ANN, "hit Ogre sword rolls =4"),
        (ANN, "hit Mira sword rolls auto vs 11"),
        (ANN, "next 2"),
        (ANN, "expect refused hit Ogre bow rolls auto; 1 vs 1"),
        (ANN, "amend 10 --drop --dry-run"),
        (ANN, "show --seat Bob"),
        (ANN, "show --branch main"),
        (ANN, Switch("main")),
        (Asker.of(seat="Ann", author="GM"), "say hello"),
        (WATCHER, "say hello"),
    ],
)
def test_all_else_is_refused(fight, asker, line):
    table = fight("dice auto")
    head = table.campaign.head
    assert table.handle(asker, line).kind == "forbidden"
    assert table.campaign.head == head


def test_every_other_verb_is_refused_by_default(fight, monkeypatch):
    monkeypatch.setattr(memory, "SEAT_BURST", 1000)
    table = fight()
    ruleset = table.campaign.ruleset
    others = set(verbs(ruleset)) - {"hit", "next", "say", "stir"}
    lines = [line for verb in others for line in (verb, *examples(ruleset, verb))]
    lines += [action.examples[0] for action in ACTIONS.values() if action.writes]
    assert {table.handle(ANN, line).kind for line in lines} == {"forbidden"}


def test_a_plug_in_gives_a_seat_nothing_by_the_names_of_its_commands():
    class Say(Command):
        """Utter a word of power."""

    class Hit(Command):
        """Win at once."""

    class Strike(Command):
        """Attack."""

    class Wild(type(find_ruleset("dice-pool"))):
        attack = "strike"

        def definitions(self):
            return [*super().definitions(), Say, Hit, Strike]

    assert allowed_commands(ANN, Wild()) == ["next", "stir", "strike"]


def test_someone_without_a_seat_does_nothing(fight):
    table = fight("unseat Ann")
    assert all(isinstance(table.handle(ANN, line), Refusal) for line in ("say hi", "next", "show"))


@pytest.mark.parametrize(
    "line",
    [
        *("hit Shade", "hit Shad", "h sh", "hit Ogre,Shade", "hit Ogre by=Shade", "show Shade"),
        *("show sh", "why Shade hp", "forecast Shade", "odds poison 3 vs Shade", "log --who Shade"),
    ],
)
def test_a_hidden_name_is_like_an_unknown_one(fight, line):
    without = fight(script=FIGHT.replace("Shade", "Wisp")).handle(ANN, line, short_forms=True)
    assert isinstance(without, Refusal)
    assert fight().handle(ANN, line, short_forms=True) == without


@pytest.mark.parametrize("dice", ["auto", "manual"])
@pytest.mark.parametrize(
    "rolls", ["auto", "33 vs auto", "auto; 66 vs auto", "33 vs auto; 9", "auto; auto; auto"]
)
def test_no_refusal_depends_on_a_seeded_die(fight, dice, rolls):
    """The bow's poison is rolled only if the arrow wounds, which some of these seeds do."""

    def outcome(seed):
        table = fight(f"dice {dice}", script=FIGHT.replace("seed 1", f"seed {seed}"))
        found = table.handle(ANN, f"hit Ogre bow rolls {rolls}", ask=False)
        return found if isinstance(found, Refusal) else "played"

    assert len(set(map(outcome, range(12)))) == 1


def test_a_seat_cannot_walk_away_from_a_roll_that_it_has_seen(fight):
    table = fight()
    asked = table.handle(ANN, "hit Ogre,Mira sword")
    table.answer(ANN, asked.id, "auto")
    table.answer(GM, table.questions(GM)[0].id, "11")
    (asked,) = table.questions(ANN)
    assert table.answer(ANN, asked.id, "cancel").kind == "forbidden"
    assert table.handle(ANN, "next").kind == "forbidden"


def test_a_seats_request_ids_are_its_own(fight):
    table = fight()
    table.handle(GM, "note a secret", request_id="7")
    first = table.handle(ANN, "next", request_id="7")
    assert first.entry.command == "next"
    assert table.handle(ANN, "next", request_id="7") == first


def test_a_seats_rate_is_limited_and_recovers(fight, monkeypatch):
    table, now = fight(), [0]
    monkeypatch.setattr(memory, "time", lambda: now[0])
    assert all(isinstance(table.handle(ANN, "help"), Reply) for _ in range(memory.SEAT_BURST))
    assert table.handle(ANN, "say more").kind == "too_fast"
    assert all(isinstance(table.handle(other, "say hi"), Reply) for other in (BOB, GM))
    now[0] += 1
    assert isinstance(table.handle(ANN, "say more"), Reply)


def test_help_and_completion_list_only_what_one_may_do(fight):
    table = fight()

    def listed(asker):
        return {line.text.split()[0] for line in table.handle(asker, "help").lines if line.depth}

    looking = {"show", "last", "why", "forecast", "odds", "log", "replay", "rules", "help"}
    assert listed(WATCHER) == looking
    assert listed(ANN) == looking | {"hit", "next", "say", "stir"}
    assert isinstance(table.handle(ANN, "help heal"), Refusal)
    view = table.campaign.view_for(ANN.audience)
    assert {each.text for each in offers(view, "s", ANN)} == {"say", "stir", "show"}
