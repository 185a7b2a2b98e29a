from afflict.testing import RulesetChecks


class TestFever(RulesetChecks):
    ruleset = "fever"
