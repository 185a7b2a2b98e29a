"""Time and turns, done the slow and obvious way. The models import nothing from the product.

A model has one method for each command. It throws its own dice and keeps them in `thrown`, so
that the product can be handed the same ones, in the order that the rules call for them.
"""


class Refusal(Exception):
    """The rules turn the command down."""


def need(condition):
    if not condition:
        raise Refusal


class Model:
    def __init__(self):
        self.people = {}
        self.rules = {}
        self.time = 0
        self.timers = []  # (due, method, arguments), in the order in which they were set
        self.order = []
        self.turn = self.round = self.round_start = None
        self.thrown = []
        self.alarm = False  # something happened that `stop=yes` halts for
        self.random = None

    def person(self, name):
        need(name in self.people)
        return self.people[name]

    def throw(self, count, sides):
        return [self.random.randint(1, sides) for _ in range(count)]

    def throw_one(self, sides):
        [face] = self.throw(1, sides)
        self.thrown.append(str(face))
        return face

    def schedule(self, delay, method, *arguments):
        self.cancel(method, *arguments)
        self.timers.append((self.time + delay, method, arguments))

    def cancel(self, method, *arguments):
        self.timers = [timer for timer in self.timers if timer[1:] != (method, arguments)]

    def run_until(self, until, stop=False):
        while due := [timer for timer in self.timers if timer[0] <= until]:
            timer = min(due, key=lambda timer: timer[0])
            self.timers.remove(timer)
            self.time, method, arguments = timer
            getattr(self, method)(*arguments)
            if stop and self.alarm:
                until = self.time
        self.time = until

    def start_turn(self, name, new_round):
        if new_round:
            self.round += 1
            self.round_start = max(self.time, self.round_start + self.round_length())
        offset = self.round_length() * self.order.index(name) // len(self.order)
        self.run_until(max(self.time, self.round_start + offset))
        self.turn = name
        self.turn_started(name)

    def round_of_instant(self):
        """Timers that fire on the way to a new round are still in the old one."""
        return self.round and self.round - (self.time < self.round_start)

    def follower(self):
        """Whose turn comes next, and whether it opens a round."""
        place = (self.order.index(self.turn) + 1) % len(self.order)
        return self.order[place], place == 0

    def turn_started(self, name):
        pass

    def turn_ended(self, name):
        pass

    def entered_order(self, name):
        pass

    def combat(self, names):
        need(not self.order and all(name in self.people for name in names))
        self.order, self.round, self.round_start = list(names), 1, self.time
        for name in names:
            self.entered_order(name)
        self.start_turn(names[0], False)

    def next(self, count):
        need(self.order)
        for _ in range(count):
            self.turn_ended(self.turn)
            self.start_turn(*self.follower())

    def end(self):
        need(self.order)
        order, self.order = self.order, []
        self.turn = self.round = None
        for name in order:
            self.left_order(name)

    def join(self, name, after=None):
        need(self.order and name in self.people and name not in self.order)
        need(after is None or after in self.order)
        self.order.insert(self.order.index(after or self.order[-1]) + 1, name)
        self.entered_order(name)

    def leave(self, name):
        need(name in self.order)
        if self.order == [name]:
            self.end()
            return
        follower = self.follower()
        self.order.remove(name)
        self.left_order(name)
        if name == self.turn:
            self.start_turn(*follower)

    def delay(self, name, after):
        need(name in self.order and after in self.order and name != after)
        follower = self.follower()
        self.order.remove(name)
        self.order.insert(self.order.index(after) + 1, name)
        if name == self.turn:
            self.start_turn(*follower)

    def remove(self, name):
        self.person(name)
        del self.people[name]
        self.timers = [timer for timer in self.timers if timer[2][0] != name]
        if name in self.order:
            self.leave(name)

    def wait(self, duration, stop):
        need(not self.order)
        self.alarm = False
        self.run_until(self.time + duration, stop)

    def rule(self, key, value):
        self.rules[key] = value

    def sheets(self):
        return {
            "time": self.time,
            "round": self.round,
            "turn": self.turn,
            "order": self.order,
            "characters": {name: self.sheet(name) for name in self.people},
        }
