"""A plug-in that says nothing of secrecy keeps the GM's secrets all the same."""

import re

import msgspec
from plugin_packages import install_changed_fever, use_site  # noqa: F401

from afflict import play_script
from afflict.reading.view import entry_record

BITE = '''
class Bitten(p.About, tag="bitten"):
    carrier: str

    def reduce(self, state):
        state.characters[self.who].carrier = self.carrier

    def tell(self):
        return f"{self.carrier} bites {self.who}."


class Itched(p.About, tag="itched"):
    source: str

    def tell(self):
        return f"The bite of {self.source} itches."


class Scratch(p.Command):
    """Scratch a bite."""

    who: p.Name

    def decide(self, table):
        table.emit(Itched(self.who, table[self.who].carrier), CURE)


class Bite(p.Command):
    """Pass the fever on."""

    biter: p.Name
    who: p.Name

    def decide(self, table):
        bitten = table.emit(Bitten(self.who, self.biter), SAVE)
        table.spare(table[self.who], f"{self.biter} lets go", ("stage",), cause=bitten)
        save(table, table[self.who], table.identify(f"bite {self.biter} {self.who}"), 1, bitten)


class Fever('''
EDITS = (
    ("\nclass Fever(", BITE),
    ("    saves: int = 0\n", '    saves: int = 0\n    carrier: str = ""\n'),
    ('{"vigor": character.vigor,', '{"vigor": character.vigor, "carrier": character.carrier,'),
)


def seen(script):
    view = play_script(f"ruleset fever\nadd Ann vigor=2\n{script}").view(player=True)
    records = [entry_record(each)["events"] for each in view.entries(2)]
    return msgspec.json.encode([list(view.story()), view.sheets(), records]).decode()


def test_a_hidden_name_is_kept_in_whatever_field_it_is_put(install_changed_fever):  # noqa: F811
    install_changed_fever(*EDITS)
    script = "add Rat hidden=yes\nbite Rat Ann rolls 1\nwait 1d rolls 1\nremove Rat\nscratch Ann"
    assert "Ann is feverish." in seen(script)
    assert not re.search(r"\brat\b", seen(script), re.IGNORECASE)
    assert "Rat bites Ann." in seen(script.replace("hidden=yes", ""))


def test_a_secret_character_shows_its_condition_and_no_number(install_changed_fever):  # noqa: F811
    install_changed_fever()
    shown = seen("add Ogre vigor=-17 secret=yes\nexpose Ogre rolls 13")
    assert '"conditions":["shivering"]' in shown
    assert not re.search(r"\b1[37]\b", shown)


def test_a_secret_effect_is_kept_until_it_is_revealed(install_changed_fever):  # noqa: F811
    install_changed_fever()
    script = "expose Ann secret=yes rolls 1\nwait 1d rolls 1\n"
    assert not re.search("shivering|feverish|saving|crisis", seen(script))
    assert "Ann is feverish." in seen(script + "reveal Ann")
