import os

import pytest

from support.shared import SHARED

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

pytest_plugins = ["support.qt_fixtures"]


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and reference results, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the public test data is not in ../shared/data")
    return SHARED
