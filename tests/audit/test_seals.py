import hashlib
import hmac

import pytest

from afflict import Refused, play_script
from afflict.amend import amend
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from afflict.events.event import Rolled

START = "ruleset dice-pool\nseed 123456789123\nadd John hp=900 defense=9\n"
HIT = "hit John pierce 12"


def faces(entry):
    return [event.dice.faces for event in entry.events if isinstance(event, Rolled)]


def last_faces(script):
    campaign = play_script(script)
    return faces(campaign.history.entry(campaign.head))


def test_a_seal_commits_to_the_secret_that_the_next_opens():
    campaign = play_script(START)
    first, second = (campaign.submit("seal").events[0] for _ in range(2))
    secret = hmac.digest((123456789123).to_bytes(8), b"seal/1", "sha256").hex()
    assert (first.opened, second.opened) == ("", secret)
    assert first.commitment == hashlib.sha256(secret.encode()).hexdigest() != second.commitment


def test_a_script_replays_the_same_and_each_seal_and_word_changes_the_dice():
    middles = [
        "",
        "seal\n",
        "seal\nseal\n",
        "seal\nstir a\n",
        "seal\nstir b\n",
        "seal\nstir a\nstir b\n",
    ]
    thrown = [last_faces(START + middle + HIT) for middle in middles]
    assert len({str(each) for each in thrown}) == len(middles)
    assert thrown == [last_faces(START + middle + HIT) for middle in middles]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (START + "stir a", "no seal"),
        (START + "seal\nundo", "cannot be taken back"),
        (START + f"seal\nstir a\n{HIT}\nundo\nundo", "cannot be taken back"),
        ("ruleset dice-pool\nseal\nseed 5", "seed cannot change"),
    ],
)
def test_what_would_break_a_promise_is_refused(script, cause):
    with pytest.raises(Refused, match=cause):
        play_script(script)


@pytest.mark.parametrize(
    ("entry", "command", "how"),
    [
        (5, None, {"drop": True}),
        (5, "stir b", {}),
        (5, "note nothing", {}),
        (6, "stir b", {"insert": True}),
        (7, None, {"drop": True}),
        (2, "seed 5", {}),
    ],
)
def test_an_amend_cannot_change_a_seal_or_a_word(entry, command, how):
    campaign = play_script(START + f"seal\nstir a\n{HIT}\nseal")
    with pytest.raises(Refused, match="seal"):
        amend(campaign, entry, command, name="other", **how)
    assert len(campaign.branches) == 1


def test_an_amend_keeps_sealed_dice():
    campaign = play_script(START + f"seal\nstir a\n{HIT}\nseal")
    amend(campaign, 3, "add John hp=800 defense=9", name="weaker")
    assert faces(campaign.history.on("weaker").entry(6)) == faces(campaign.history.entry(6))
    assert verify(campaign).sound


@pytest.mark.parametrize(("at", "commands"), [(3, ["seal", HIT]), (4, [HIT]), (5, ["seal", HIT])])
def test_a_secret_that_was_opened_on_one_branch_gives_no_dice_on_another(at, commands):
    campaign = play_script(START + f"seal\n{HIT}\nseal\nseal")
    opened = [campaign.history.entry(number).events[0].opened for number in (6, 7)]
    branch(campaign, "other", at)
    switch(campaign, "other")
    for command in commands:
        campaign.submit(command)
    known = [hashlib.sha256(secret.encode()).hexdigest() for secret in opened]
    assert campaign.view().state().seal.commitment not in known
    assert verify(campaign).sound


@pytest.mark.parametrize("trait", ["hidden=yes", "secret=yes"])
def test_an_opened_secret_does_not_give_a_concealed_attackers_dice(trait):
    ((seen,), (concealed,)) = (
        last_faces(START + f"add Imp hp=5 defense=1 {each}\nseal\n{HIT} by=Imp")
        for each in ("", trait)
    )
    assert [ours == theirs for ours, theirs in zip(seen, concealed, strict=True)] == [False, True]
