"""Play the same commands through a model and the product, and find where they part."""

from copy import deepcopy
from random import Random

import afflict
from afflict.engine.language.refusals import BadDice, RollNeeded
from oracle.commands import DicePoolCommands, LurAskoCommands
from oracle.dice_pool import DicePool
from oracle.lur_asko import LurAsko
from oracle.model import Refusal

RULESETS = {"dice-pool": (DicePool, DicePoolCommands), "lur-asko": (LurAsko, LurAskoCommands)}


def differences(expected, actual, path=""):
    """Compare the keys that the model has: the product's sheets have more."""
    if isinstance(expected, dict):
        if path.endswith((".characters", ".coating")) and set(expected) != set(actual):
            yield f"{path}: expected {list(expected)}, got {list(actual)}"
            return
        for key, value in expected.items():
            yield from differences(value, actual[key], f"{path}.{key}")
    elif expected != (set(actual) if isinstance(expected, set) else actual):
        yield f"{path}: expected {expected}, got {actual}"


class Duel:
    def __init__(self, ruleset):
        self.model = RULESETS[ruleset][0]()
        self.past, self.future = [], []
        self.script = [f"ruleset {ruleset}", "dice manual"]
        self.campaign = afflict.Campaign.create(self.script[0])
        self.campaign.submit(self.script[1])

    def obey(self, verb, arguments, seed):
        """Play a command on a copy of the model. Gives whether it is allowed, and its dice."""
        if verb in ("undo", "redo"):
            source, sink = (self.past, self.future) if verb == "undo" else (self.future, self.past)
            if not source:
                return False, []
            sink.append(self.model)
            self.model = source.pop()
            return True, []
        trial = deepcopy(self.model)
        trial.random, trial.thrown = Random(seed), []
        try:
            getattr(trial, verb)(*arguments)
        except Refusal:
            return False, trial.thrown
        trial.random = None  # slow to copy
        self.past.append(self.model)
        self.model, self.future = trial, []
        return True, trial.thrown

    def play(self, line, verb, arguments, seed):
        """Play one command on both sides, and list the disagreements."""
        allowed, thrown = self.obey(verb, arguments, seed)
        if thrown:
            line += " rolls " + "; ".join(thrown)
        self.script.append(line if allowed else f"expect refused {line}")
        try:
            self.campaign.submit(line)
        except afflict.Refused as refusal:
            # A complaint about the dice must not pass for the refusal that the model expects.
            if allowed or isinstance(refusal, BadDice | RollNeeded):
                return [f"refused: {refusal}"]
        else:
            if not allowed:
                return ["accepted"]
        return list(differences(self.model.sheets(), self.campaign.sheets()))


def random_game(ruleset, seed, length):
    """The script up to the first disagreement, and what they disagree on."""
    random, duel = Random(seed), Duel(ruleset)
    commands = RULESETS[ruleset][1](random)
    for _ in range(length):
        if found := duel.play(*commands.draw(duel.model), random.random()):
            return duel.script, found
    return duel.script, []
