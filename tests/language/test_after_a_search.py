"""What a look-up was asked and what it found carry over to the next request, and always onto a card."""

from datetime import date

import pytest
from pydantic import BaseModel

from onrecord import Act, Internal, Workflow
from tests.language.talk import drafted, talk


class Lesson(BaseModel):
    tutor_name: str
    city: str
    day: date


class Tutor(BaseModel):
    tutor_name: str
    day: Internal[date] = date(2030, 1, 1)


TUTORS = {"Leeds": ["Ines Okoro"], "London": ["Wen Zhao", "Pia Lund"]}


@pytest.fixture
def searches():
    return []


@pytest.fixture
def school(make_app, searches):
    lessons = Workflow("lesson", Lesson)

    @lessons.operation(creates=True, confirm=False)
    def book_lesson(tutor_name: str, city: str, day: date) -> Lesson:
        """Book a lesson with a tutor."""
        return Lesson(tutor_name=tutor_name, city=city, day=day)

    app = make_app(lessons)

    @app.tool(changes=False)
    def find_tutors(city: str, online: bool | None = None) -> list[Tutor]:
        """Find tutors in a city."""
        searches.append((city, online))
        return [Tutor(tutor_name=name) for name in TUTORS[city]]

    return app.conversation("c1", user="ada")


@pytest.fixture
def agency(make_app):
    """The same, with a booking that is always confirmed."""
    lessons = Workflow("lesson", Lesson)

    @lessons.operation(creates=True)
    def buy_lesson(tutor_name: str, city: str, day: date) -> Lesson:
        """Buy a lesson."""
        return Lesson(tutor_name=tutor_name, city=city, day=day)

    app = make_app(lessons)

    @app.tool(changes=False)
    def find_teachers(city: str) -> list[dict[str, str]]:
        """Find teachers in a city."""
        return [{"tutor_name": name} for name in TUTORS[city]]

    return app.conversation("c1", user="ada")


async def test_a_search_is_refined_without_saying_it_all_again(school, searches):
    await talk(school, "find tutors in Leeds", "how about London?", "I would prefer online")
    assert searches == [("Leeds", None), ("London", None), ("London", True)]


async def test_recalled_values_get_a_card_even_where_none_is_needed(school):
    turn = await talk(school, "find tutors in Leeds", "book a lesson on Friday")
    assert (turn.receipts, drafted(turn)) == (
        (),
        {"tutor_name": "Ines Okoro", "city": "Leeds", "day": "2027-04-02"},
    )


async def test_an_internal_field_of_a_result_is_not_recalled(school):
    turn = await talk(school, "find tutors in Leeds", "book a lesson")
    assert turn.facts[0].arguments == ["day"]


async def test_a_submitted_act_recalls_nothing(school):
    await school.say("find tutors in Leeds")
    assert (await school.submit(Act("book_lesson"))).facts[0].arguments == ["tutor name", "city", "day"]


async def test_of_several_results_none_is_taken_unasked(agency):
    turn = await talk(agency, "find teachers in London", "buy a lesson on Friday")
    assert turn.facts[0].arguments == ["tutor name"]


@pytest.mark.parametrize("words", ["reserve the second one for Friday", "I'll book pia lund for Friday"])
async def test_a_result_is_taken_up_by_its_name_or_its_place(agency, words):
    turn = await talk(agency, "find teachers in London", words)
    assert drafted(turn) == {"tutor_name": "Pia Lund", "city": "London", "day": "2027-04-02"}


@pytest.mark.parametrize("words", ["I don't want to book it", "how much is it to book?"])
async def test_words_about_booking_that_ask_for_none_start_none(agency, words):
    turn = await talk(agency, "find teachers in Leeds", words)
    assert not {"value_needed", "act_awaiting_confirmation"} & {fact.kind for fact in turn.facts}


async def test_a_question_about_a_result_does_not_narrow_the_search(school, searches):
    await talk(school, "find tutors in Leeds", "is the tutor online?")
    assert ("Leeds", True) not in searches
