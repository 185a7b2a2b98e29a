import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice

import httpx
import pytest

from afflict import branching


def messages(reply):
    message = {}
    for line in reply.iter_lines():
        field, _, value = line.partition(": ")
        if field:
            message[field] = value
        elif message:
            yield message | json.loads(message["data"])
            message = {}


@contextmanager
def listening(client, **request):
    with client.stream("GET", "/api/stream", **request) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        heard = messages(reply)
        assert next(heard)["event"] == "ready"
        yield heard


def commands(heard, count):
    return [message.get("command", message["event"]) for message in islice(heard, count)]


def test_a_hundred_listeners_miss_nothing_from_either_writer(server):
    with ExitStack() as stack, server.log() as console:
        crowd = httpx.Client(
            base_url=server.url,
            limits=httpx.Limits(max_connections=None),
            timeout=90,
            trust_env=False,
        )
        stack.enter_context(crowd)
        tokens = list(server.tokens.values()) * 50
        listeners = [stack.enter_context(listening(crowd, params={"token": t})) for t in tokens]
        notes = [f"say {number}" for number in range(20)]
        for ours, theirs in zip(notes[::2], notes[1::2], strict=True):
            server.play(ours)
            console.submit(theirs)
        assert [commands(heard, 20) for heard in listeners] == [notes] * 100


def test_it_resumes_from_an_entry_over_several_pages(server):
    with server.log() as console, console.batch():
        for number in range(450):
            console.submit(f"say {number}")
    with listening(server.gm, params={"after": 5}) as heard:
        assert [message["entry"] for message in islice(heard, 452)] == list(range(6, 458))


@pytest.mark.parametrize("by_id", [True, False])
def test_last_event_id_wins_over_the_address(server, by_id):
    with listening(server.gm) as heard:
        server.play("say one")
        last = next(heard)
    server.play("say two")
    headers = {"last-event-id": last["id"] if by_id else "8"}
    with listening(server.gm, params={"after": 0}, headers=headers) as heard:
        assert commands(heard, 1) == ["say two"]


def test_a_switch_says_what_is_shared_and_goes_on_from_there(server):
    other = f"{server.branch}-other"
    with listening(server.gm) as heard, server.log() as console:
        with console.batch():
            console.submit("say left behind")
            branching.branch(console, other, 6)
            branching.switch(console, other)
        console.submit("say new")
        assert commands(heard, 1) == ["say left behind"]
        switched = next(heard)
        assert (switched["event"], switched["branch"], switched["shared"]) == ("branch", other, 6)
        assert [(each["entry"], each["command"]) for each in islice(heard, 1)] == [(7, "say new")]


def test_players_who_resume_hear_nothing_of_a_branch_that_was_left(server):
    with listening(server.player) as heard:
        server.play("say heard")
        last, left = next(heard), server.branch
    server.afresh()
    server.send("say a secret plan", branch=left).raise_for_status()
    server.play("say public")
    with listening(server.player, headers={"last-event-id": last["id"]}) as heard:
        assert commands(heard, 2) == ["branch", "say public"]


def test_the_players_stream_keeps_their_view(server):
    with listening(server.player, params={"after": 0}) as heard:
        server.play("hit Archer slash 2 by=Assassin")
        text = "".join(message["data"] for message in islice(heard, 8))
    assert "Archer" in text
    assert "Assassin" not in text and "987654321" not in text


def test_a_place_past_the_end_is_brought_back(server):
    with listening(server.gm, params={"after": 500}) as heard:
        assert next(heard)["shared"] == 7
        server.play("say next")
        assert commands(heard, 1) == ["say next"]


def test_reads_and_the_stream_go_on_while_a_command_waits(server):
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor())
        with server.log() as console, console.batch():
            console.submit("say first")
            waiting = pool.submit(server.play, "say second")
            assert server.player.get("/api/table").json()["head"] == 7
            heard = stack.enter_context(listening(server.player, params={"after": 6}))
            assert next(heard)["entry"] == 7
            assert not waiting.done()
        assert commands(heard, 2) == ["say first", "say second"]
