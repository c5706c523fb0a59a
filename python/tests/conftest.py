import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

SCRIPTS = Path(sysconfig.get_path("scripts"))


@pytest.fixture
def puzzle():
    """Runs the wheel's own command."""
    return lambda *arguments, input="": subprocess.run(
        [SCRIPTS / "puzzle", *arguments], input=input, text=True, capture_output=True
    )


@pytest.fixture
def start_daemon():
    daemons = []

    def start(*flags):
        daemon = subprocess.Popen(
            [SCRIPTS / "puzzled", "--listen=127.0.0.1:0", *flags], stderr=subprocess.PIPE, text=True
        )
        daemons.append(daemon)
        found = next(filter(None, (re.search(r"listening on (\S+)$", line) for line in daemon.stderr)))
        return daemon, found[1]

    yield start
    for daemon in daemons:
        daemon.kill()
        daemon.communicate()
