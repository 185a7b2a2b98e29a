"""Random comings and goings, against a model that remembers every state and every identity."""

from random import Random

import pytest

from afflict import Campaign, Refused

NAMES = ("Ana", "Bo", "Cy")


def play(seed):
    """The game, whom each command was about, and who should be hidden."""
    random, campaign = Random(seed), Campaign.create("ruleset dice-pool")
    casts = {1: {}}  # After each entry: by name, an identity and whether they are hidden.
    subject, ever_hidden, last_seen_as = {}, set(), {}
    for _ in range(400):
        name, other = random.sample(NAMES, 2)
        hidden = random.random() < 0.5
        flag = f"hidden={'yes' if hidden else 'no'}"
        lines = [f"add {name} hp=9 {flag}", f"remove {name}", f"set {name} {flag}"]
        lines += [f"add {name} hp=9 {flag}", f"rename {name} {other}", f"heal {name} 1"]
        line = random.choice([*lines, "undo", "undo", "redo"])
        try:
            entry = campaign.submit(line)
        except Refused:
            continue
        number, verb = entry.number, line.split()[0]
        cast = casts[number] = dict(casts[entry.restores or number - 1])
        if entry.restores:
            continue
        identity, was_hidden = (number, hidden) if verb == "add" else cast.pop(name)
        subject[number] = identity
        now_hidden = hidden if verb == "set" else was_hidden
        if now_hidden:
            ever_hidden.add(identity)
        last_seen_as[number] = now_hidden
        if verb != "remove":
            cast[other if verb == "rename" else name] = identity, now_hidden
    view = campaign.view()
    standing = [number for number in subject if number in view.history.in_effect()]
    fate = {subject[number]: last_seen_as[number] for number in standing}
    hidden = {each for each in subject.values() if fate.get(each, each in ever_hidden)}
    return campaign, casts, subject, hidden


@pytest.mark.parametrize("seed", range(6))
def test_each_entry_and_state_shows_exactly_those_in_sight(seed):
    campaign, casts, subject, hidden = play(seed)
    view = campaign.view(player=True)
    for entry, state in view.walk(2):
        if entry.number in subject:
            assert bool(entry.events) == (subject[entry.number] not in hidden), entry.number
        in_sight = {name for name, (who, _) in casts[entry.number].items() if who not in hidden}
        assert set(state.characters) == in_sight, entry.number
    assert hidden
