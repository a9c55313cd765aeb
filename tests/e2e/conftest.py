import os
from pathlib import Path

import pytest

from .browser import LAB_HOST, page
from .lab import board
from .studio import studio
from .support import TIERS, Daemon

__all__ = ["board", "page", "studio"]


@pytest.fixture(scope="session", autouse=True)
def data_home(tmp_path_factory):
    """Keeps the store of `tidepool preview` out of the user's home."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data-home"))


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """A daemon for the tests that leave it as they found it."""
    with Daemon(tmp_path_factory.mktemp("daemon"), "--allow-host", LAB_HOST) as running:
        yield running


@pytest.fixture(params=TIERS)
def tier(request):
    return request.param


@pytest.fixture(scope="session")
def corpus():
    """Other people's models and images, which are not part of the project."""
    if not os.environ.get("TIDEPOOL_CORPUS"):
        pytest.skip("TIDEPOOL_CORPUS is not set")
    return Path(os.environ["TIDEPOOL_CORPUS"]).resolve()
