"""Given, when, then: a campaign in memory whose dice are all typed.

With manual dice, a roll that the rules should not call for refuses its command, and so does one
that they fail to call for. So every `when` also checks exactly which rolls were made.
"""

import pytest

from afflict import Campaign, Malformed, Refused


class Scenario:
    def __init__(self, first_line, *lines):
        self.campaign = Campaign.create(first_line)
        self.when("dice manual", *lines)

    def when(self, *lines):
        for line in lines:
            self.entry = self.campaign.submit(line)
        return self

    def then(self, *expectations):
        for expectation in expectations:
            self.campaign.check(f"expect {expectation}")
        return self

    def refuses(self, line, reason):
        """The rules turn a well-formed command down, and nothing changes."""
        before = self.campaign.head, self.campaign.sheets()
        with pytest.raises(Refused, match=reason) as refusal:
            self.campaign.submit(line)
        assert not isinstance(refusal.value, Malformed)
        assert (self.campaign.head, self.campaign.sheets()) == before
        return self

    def ignores(self, line):
        """The command is accepted, and nothing changes."""
        before = self.campaign.sheets()
        assert self.when(line).campaign.sheets() == before
        return self

    def events(self, tag):
        """Those of the last entry."""
        return [event for event in self.entry.events if event.tag == tag]

    def source(self, tag):
        """Whether the last entry's only event of a kind rests on the book or on a ruling."""
        (event,) = self.events(tag)
        return self.campaign.ruleset.rules[event.rule].source.name

    def told(self, full=False):
        """The last entry as it is read aloud, without the command."""
        return [line.text for line in self.campaign.view().report(self.entry, full=full)[1:]]


def dice_pool(*lines):
    return Scenario("ruleset dice-pool", *lines)


def lur_asko(*lines):
    return Scenario("ruleset lur-asko", *lines)
