import pytest

from onrecord import App
from tests.language.model.scripted import Scripted


@pytest.fixture
def scripted():
    return Scripted()


@pytest.fixture
def chat_with(hire):
    """Mina's conversation at the hire desk, read by the given model."""

    def open_chat(model):
        hire.apps.append(App([hire.rentals, hire.club], db=hire.db, clock=hire.clock, model=model))
        return hire.chat(app=hire.apps[-1])

    return open_chat


@pytest.fixture
def say(chat_with, scripted):
    return scripted.reading_for(chat_with(scripted.model))
