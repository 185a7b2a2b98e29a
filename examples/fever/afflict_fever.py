"""A fever that rises or falls by a stage with each day's saving throw."""

from typing import Annotated

from afflict import plugin as p

STAGES = ("well", "shivering", "feverish", "delirious")


class Settings(p.BaseSettings, kw_only=True):
    difficulty: p.Positive = 12
    """What a d20 plus vigor must reach."""
    interval: p.Time = p.wording.DAY_MS
    """The time between saving throws."""


class Patient(p.Character, kw_only=True):
    vigor: Annotated[int, p.Number(-20, 20)] = 0
    stage: int = 0
    bout: str = ""
    saves: int = 0


Table = p.Table[Patient, Settings]
World = p.State[Patient, Settings]

SAVE = p.Rule("save", "A saving throw is a d20 plus vigor.", settings=("difficulty",))
COURSE = p.Rule("course", "The fever falls a stage on a save, or rises.", settings=("interval",))
CURE = p.Rule("cure", "A cure ends the fever at once.")


class Saved(p.Rolled, tag="saved"):
    touches = ("stage",)
    bout: str
    count: int
    passed: bool

    def reduce(self, state: World) -> None:
        patient = state.characters[self.who]
        patient.bout, patient.saves = self.bout, self.count

    def tell(self) -> str:
        outcome = "saves" if self.passed else "fails"
        return f"{self.who} rolls {self.dice.faces[0][0]} and {outcome}."


class Staged(p.About, tag="staged"):
    before: int
    after: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].stage = self.after

    def tell(self) -> str:
        return f"{self.who} is {STAGES[self.after]}."

    def shift(self) -> p.Shift:
        return "stage", self.before, self.after


def save(table: Table, who: Patient, bout: str, count: int, cause: p.Ref | None) -> None:
    dice = table.roll(who.name, f"{who.name}'s saving throw", f"{bout}/{count}", 20, 1)
    passed = dice.faces[0][0] + who.vigor >= table.settings.difficulty
    cause = table.emit(Saved(who.name, dice, None, bout, count, passed), SAVE, cause)
    stage = max(who.stage - 1, 0) if passed else min(who.stage + 1, len(STAGES) - 1)
    if stage != who.stage:
        cause = table.emit(Staged(who.name, who.stage, stage), COURSE, cause)
    if stage:
        table.start(crisis, who, table.settings.interval, cause)


@p.timer(COURSE, "a saving throw")
def crisis(table: Table, who: Patient, tag: str, cause: p.Ref) -> None:
    save(table, who, who.bout, who.saves + 1, cause)


class Expose(p.Command):
    """Have someone save against catching the fever."""

    examples = ("expose Ann", "expose Ann rolls 7")
    who: p.Name

    def decide(self, table: Table) -> None:
        if table[self.who].stage:
            raise p.Refused(f"{self.who} has the fever already")
        save(table, table[self.who], table.identify(f"expose {self.who}"), 1, None)


class Cure(p.Command):
    """End someone's fever."""

    who: p.Name

    def decide(self, table: Table) -> None:
        cured = table.emit(Staged(self.who, table[self.who].stage, 0), CURE)
        table.cancel(crisis, table[self.who], cured)


class Fever(p.Ruleset[Patient, Settings]):
    name = "fever"
    attack = "expose"
    character_type, settings_type = Patient, Settings
    examples = ("add Ann vigor=2", "rule difficulty=15", "expect Ann stage=1")

    def sheet(self, character: Patient, settings: Settings) -> p.Sheet:
        return {"vigor": character.vigor, "stage": character.stage}

    def conditions(self, character: Patient, settings: Settings) -> list[p.Condition]:
        remedy = Cure(character.name) if character.stage else None
        return [p.Condition(STAGES[character.stage], "stage", remedy)]
