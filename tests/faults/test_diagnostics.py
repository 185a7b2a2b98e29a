import subprocess
import sys

import pytest
import structlog

from afflict import Campaign, Refused


@pytest.fixture
def heard():
    capture = structlog.testing.LogCapture()
    structlog.configure(processors=[capture])
    yield capture.entries
    structlog.reset_defaults()


def test_a_hosts_configuration_hears_of_each_command_and_never_of_the_seed(heard):
    campaign = Campaign.create("ruleset dice-pool")
    with pytest.raises(Refused):
        campaign.submit("seed 918273645x")
    campaign.submit("seed 918273645", request_id="r1", author="Ann")
    wanted = {
        "campaign": campaign.id,
        "branch": "main",
        "entry": 2,
        "request": "r1",
        "author": "Ann",
    }
    assert [each["event"] for each in heard[-2:]] == ["refused", "appended"]
    assert wanted.items() <= heard[-1].items()
    assert "918273645" not in str(heard)


@pytest.mark.parametrize("imported", [False, True])
def test_a_program_that_configures_nothing_hears_nothing(imported):
    program = f"""
import sys, afflict{", structlog" if imported else ""}
afflict.Campaign.create("ruleset dice-pool").submit("note quiet")
assert ("structlog" in sys.modules) == {imported}
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout + done.stderr == b""
