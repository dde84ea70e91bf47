import os
import signal
import tempfile
from pathlib import Path

import pytest
from browser import CHROMIUM, Browser
from clock import Clock
from confined import ORDINARY_UID, Runner, copy_build
from engine_pair import Pair
from model_server import Model
from product import BUILD, IS_SANITIZED, Rbi

# A shell starts a background job with SIGINT ignored, and rbi would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def rbi(tmp_path):
    return Rbi(tmp_path)


@pytest.fixture
def model(rbi):
    """A loopback model, which `rbi` is set up to call."""
    with Model() as server:
        rbi.env |= server.env
        yield server


@pytest.fixture
def clock(rbi):
    """The clock that `rbi` reads."""
    clock = Clock(rbi.folder)
    rbi.env |= clock.env
    return clock


@pytest.fixture
def open_folder():
    """Unlike tmp_path, a folder that other users can enter and write."""
    with tempfile.TemporaryDirectory(prefix="rbi-test-") as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture(scope="session", params=["root", "ordinary user"])
def installation(request):
    """A build and a user. Root's build is in a folder that nobody else can enter."""
    if os.geteuid() != 0:
        if request.param == "root":
            pytest.skip("the tests are not running as root")
        yield BUILD, None
        return
    if IS_SANITIZED and request.param != "root":
        pytest.skip("root takes every path of the C code that an ordinary user does")
    uid, mode = (None, 0o700) if request.param == "root" else (ORDINARY_UID, 0o755)
    with tempfile.TemporaryDirectory(prefix="rbi-build-") as name:
        yield copy_build(Path(name), mode), uid


@pytest.fixture
def runner(installation, open_folder):
    build, uid = installation
    return Runner(build, open_folder, uid)


@pytest.fixture(scope="session")
def pair():
    """Both engines, for the tests' own strategies."""
    with Pair() as engines:
        yield engines


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with Browser() as browser:
        yield browser
