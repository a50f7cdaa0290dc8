import pytest

from onrecord import App
from tests.rentals import Clock, Hire


@pytest.fixture
async def hire(tmp_path):
    desk = await Hire(tmp_path / "hire.db").stock()
    yield desk
    await desk.close()


@pytest.fixture
def chat(hire):
    return hire.chat()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def make_app(tmp_path, clock):
    """Builds apps on one throwaway database and one stopped clock, and closes them afterwards."""
    apps = []

    def make(*workflows, **settings):
        apps.append(App(workflows, **{"db": f"sqlite:///{tmp_path / 'app.db'}", "clock": clock} | settings))
        return apps[-1]

    yield make
    for app in apps:
        await app.close()
