import pytest

from afflict import play_script
from afflict.actions import Dispatcher

FIGHT = """ruleset dice-pool
seed 1
dice manual
add John hp=30 defense=3 attack.sword="slash 4" attack.bow="pierce 2 poison 2"
add Mira hp=22 defense=2 attack.knife="slash 1"
add Ogre hp=59 defense=2 attack.club="blunt 2" group=foes
add Shade hp=9 defense=1 hidden=yes group=foes
seat Ann John
seat Bob Mira
combat John Ogre Mira
"""


@pytest.fixture
def fight():
    """Makes a dispatcher for a fight on John's turn, after any more lines."""

    def make(*lines, script=FIGHT, **options):
        return Dispatcher(play_script(script + "\n".join(lines)), **options)

    return make
