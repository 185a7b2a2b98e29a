"""What a wait tells when too much happens in it, and `show` for a group."""

from scenario import dice_pool

from afflict import Asker, Dispatcher


def test_a_flood_of_reminders_is_told_once_with_the_roll_for_the_wait():
    game = dice_pool("remind watch at=22:00 every=1d", "wait 4d6 days rolls =20")

    assert game.told() == [
        "4d6 days is called: 20.",
        "[day 1 22:00] Reminder: watch (and 19 more times)",
        "20d passes; it is now day 21 00:00.",
    ]


def test_a_group_is_shown_member_by_member():
    game = dice_pool("add Imp hp=3 count=2", "add John hp=9")
    reply = Dispatcher(game.campaign).handle(Asker(), "show imp")

    assert list(reply.value["characters"]) == ["Imp1", "Imp2"]
