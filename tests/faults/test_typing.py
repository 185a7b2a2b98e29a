"""Scripts as people type them."""

import io
import re
import unicodedata
from importlib.resources import files

import pytest

from afflict import ExpectationFailed, Malformed, Refused, play_script
from afflict.script import read_lines

ACCENTED = """ruleset dice-pool
seed 4
add Zoë hp=20 defense=2 defense.poison=1 at=0,0.5
add D'Arcy hp=20 defense=1
add "Jean-Luc the Bold" hp=20 defense=1
give Zoë "leather armor" flammable
expect zoë hp=20
hit Zoë,D'Arcy,"Jean-Luc the Bold" pierce 2 rolls 6,6 vs 1,1; 6,1 vs 2; 1,1 vs 6
hit Zoë acid 3 on="leather armor" rolls 6,6,6 vs 1,1
wait 1m
expect Zoë destroyed="leather armor"
expect D'Arcy hp=18
"""
SCRIPTS = {
    path.name: path.read_text(encoding="utf-8")
    for path in files("afflict.replays").iterdir()
    if path.name in ("john.encounter", "poisoner.encounter", "fire-and-frost.encounter")
} | {"accented": ACCENTED}


def after_the_cast(change):
    """Names keep the spelling that they were added with, so those lines stay as they are."""
    return lambda text: re.sub(r"(?m)^(?!add |give ).*", lambda line: change(line[0]), text)


HABITS = {
    "BOM": lambda text: "\ufeff" + text,
    "a BOM on every line": lambda text: text.replace("\n", "\n\ufeff"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line break": str.rstrip,
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "indents": lambda text: text.replace("\n", "  \n\n \t"),
    "capitals": after_the_cast(str.upper),
    "small letters": after_the_cast(str.lower),
    "curly quotes": lambda text: re.sub('"([^"]*)"', r"“\1”", text).replace("'", "’"),
    "no-break hyphens": lambda text: text.replace("-", "\u2011"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "mixed accents": after_the_cast(lambda line: unicodedata.normalize("NFD", line)),
    "spaces around =": lambda text: text.replace("=", " = "),
    "==": lambda text: text.replace("=", " == "),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "defence": lambda text: text.replace("defense", "defence"),
    "armour": after_the_cast(lambda line: line.replace("armor", "armour")),
    "checks commented out": lambda text: text.replace("expect", "# expect"),
}


def play_bytes(data, log=None):
    return play_script(read_lines(io.BytesIO(data)), log, name="s")


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_habit_of_typing_changes_nothing(script, habit):
    clean = re.sub(r"(?m)^(ruleset .*)\n(?!seed)", r"\1\nseed 1\n", SCRIPTS[script])
    typed, wanted = play_bytes(HABITS[habit](clean).encode()), play_script(clean)
    assert (typed.head, typed.sheets()) == (wanted.head, wanted.sheets())


@pytest.mark.parametrize(
    ("encoding", "line", "cause"),
    [("cp1252", 3, "not UTF-8"), ("utf-16", 1, "is UTF-16"), ("utf-16-be", 1, "not UTF-8")],
)
def test_another_encoding_is_refused_with_its_line(tmp_path, encoding, line, cause):
    with pytest.raises(Malformed, match=cause) as refusal:
        play_bytes(ACCENTED.encode(encoding), tmp_path / "c.afflict")
    assert refusal.value.where == f"s, line {line}"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add Bo injury_factor=1,000", "not a whole number"),
        ("add Bo injury_factor=2 injury_factor=3", "given twice"),
        ("add Bo injury_factor=2 species= organic=no", "value is missing"),
        ("add Old Troll injury_factor=2", "quotes around a name"),
        ('add "Old Troll injury_factor=2', "never closed"),
        ('add "Bo","Al" injury_factor=2', "one name is needed"),
        ('add B"o" injury_factor=2', "around the whole name"),
        ("add Bo injury_facter=2", "did you mean injury_factor"),
        ("hit Al A5 dammage=0", "did you mean damage"),
        ("rule half_live.A=1m", "did you mean half_life.A"),
        ("expect Al point.A=0", "did you mean points.A"),
        ("expect Al points.venom=none", "no sheet key"),
        ("expect Al statuses=", "has no value"),
        ("dose Al A5/A6", "twice"),
        ("wait 3", "add a unit"),
        ("wait 1,5h", "not a duration"),
        ("wait 1h30", "not a duration"),
        ("wait 1 fortnight", "not a duration"),
        ("rule file=nowhere.toml", "nowhere.toml"),
    ],
)
def test_a_doubtful_line_is_refused_with_its_cause_and_leaves_no_log(tmp_path, line, message):
    script = f"ruleset lur-asko\n\n# The cast\nadd Al injury_factor=5\n{line}\n"
    with pytest.raises(Refused, match=message) as refusal:
        play_bytes(script.encode(), tmp_path / "c.afflict")
    assert refusal.value.where == "s, line 5"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "check",
    [
        "expect Zoë hp=19",
        "expect Zoë down=yes",
        "expect Zoë poison=1",
        "expect Zoë destroyed=none",
        "expect D'Arcy destroyed=cloak",
        "expect Zoë at=0,0",
        "expect time=59s",
        "expect round=1",
        "expect turn=Zoë",
        "expect refused heal Zoë 1",
        'expect refused "blunt" next',
    ],
)
def test_each_kind_of_check_can_fail(check):
    with pytest.raises(ExpectationFailed) as failure:
        play_script(ACCENTED + check)
    assert failure.value.where == "script, line 13"
