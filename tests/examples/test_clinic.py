"""The bundled clinic, in a caller's own words."""

from datetime import date, time
from pathlib import Path

import pytest

from onrecord.examples import clinic
from onrecord.verify import collect

NOTICE = "We keep a record of this conversation with your medical file."


@pytest.fixture
async def caller(tmp_path):
    real = clinic.app.engine
    clinic.app.use_database(f"sqlite:///{tmp_path / 'clinic.db'}")
    clinic.handed_over.clear()
    yield clinic.app.conversation("call", user=None)
    await clinic.app.close()
    clinic.app.engine = real


async def talk(caller, *lines):
    return [await caller.say(line) for line in lines][-1]


async def identified(caller):
    await caller.start()
    return await talk(caller, "Ada Lovelace", "10 December 1985")


async def test_the_notice_is_said_once_after_the_identity_check(caller):
    assert f"{NOTICE} To book an appointment, I need the day and time." in (await identified(caller)).text
    assert NOTICE not in (await caller.say("4 March 2041")).text


async def test_a_question_mid_way_comes_back_to_where_things_stood(caller):
    await identified(caller)
    turn = await talk(caller, "4 March 2041", "when are you open?")
    assert "from 9 am to 5 pm. Back to where we were (day: Monday, March 4, 2041). Which time" in turn.text


async def test_a_closed_day_is_asked_for_again(caller):
    await identified(caller)
    assert (
        await caller.say("2 March 2041")
    ).text == "We are closed at weekends. Which day would you like to come in?"


async def test_after_a_no_one_value_can_change_and_the_other_stays(caller):
    await identified(caller)
    [receipt] = (await talk(caller, "4 March 2041", "11 am", "no", "2 pm", "yes")).receipts
    booked = await clinic.app.get(clinic.appointments, receipt.case_ref.case_id)
    assert (booked.day, booked.time) == (date(2041, 3, 4), time(14))


async def test_a_caller_who_gets_nowhere_reaches_reception(caller):
    await identified(caller)
    turn = await talk(caller, "banana", "purple monkey", "frob")
    assert (turn.status, [each.user for each in clinic.handed_over]) == ("handed_off", ["ada"])


async def test_a_person_can_be_asked_for_before_anything_else(caller):
    assert (await caller.say("can I speak to a human")).status == "handed_off"


@pytest.mark.parametrize(
    "check", collect(Path(clinic.__file__).with_suffix(".scenario.yaml"), on=clinic.app).checks, ids=str
)
def test_the_bundled_scenario_passes(check):
    assert check.run().failures == ()


async def test_the_flow_does_not_talk_over_the_callers_own_request(caller):
    for day in (4, 5):
        visit = clinic.Appointment(day=date(2041, 3, day), time=time(9))
        await clinic.app.put(clinic.appointments, f"V-{day}", visit, owner="ada")
    turn = await talk(caller, "cancel my appointment", "Ada Lovelace", "10 December 1985")
    assert "Monday 4 March at 09:00" in turn.text
    assert "To book" not in turn.text
