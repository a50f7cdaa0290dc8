import pytest

from tests.language import desks


def desk_fixture(build):
    @pytest.fixture(name=build.__name__)
    async def fixture(make_app):
        """Ada's conversation with that desk."""
        return (await build(make_app)).conversation("c1", user="ada")

    return fixture


bank, restaurant, clinic, store = map(desk_fixture, (desks.bank, desks.restaurant, desks.clinic, desks.store))
