"""The dialogue replay on made-up dialogues: it matches a sound engine, and notices each kind of unsound one."""

import json

import pytest

from benchmarks import dialogues, sgd
from onrecord import Conversation, Question

SCHEMA = {
    "service_name": "Ferries_1",
    "slots": [
        {"name": "port", "is_categorical": False, "possible_values": []},
        {"name": "sailing_time", "is_categorical": False, "possible_values": []},
        {"name": "seats", "is_categorical": True, "possible_values": ["1", "2", "3"]},
    ],
    "intents": [
        {
            "name": "BookFerry",
            "description": "Book a ferry",
            "is_transactional": True,
            "required_slots": ["port", "sailing_time"],
            "optional_slots": {"seats": "1"},
        }
    ],
}
SAID = {"port": ["oban"], "sailing_time": ["nine"]}
TRIP = {"port": "Oban", "sailing_time": "09:00"}


def act(name, slot="", said=None, value=None):
    values = [] if said is None else [said]
    return {"act": name, "slot": slot, "values": values, "canonical_values": [value] * len(values)}


def user(words, *actions):
    state = {"active_intent": "BookFerry", "slot_values": SAID}
    return {"utterance": words, "frames": [{"actions": actions, "state": state}]}


def system(*actions, call=None):
    made = {"service_call": {"method": "BookFerry", "parameters": call}} if call else {}
    return {"utterance": "", "frames": [{"actions": actions} | made]}


ASK = [
    user("a ferry", act("INFORM", "port", "oban", "Oban"), act("INFORM", "sailing_time", "nine", "09:00")),
    system(act("CONFIRM")),
]
YES = user("Yes please.", act("AFFIRM"))
BOOKED = [*ASK, YES, system(act("NOTIFY_SUCCESS"), call=TRIP)]
FULL = [*ASK, YES, system(act("NOTIFY_FAILURE"), act("OFFER", "sailing_time", "ten", "10:00"), call=TRIP)]
OFFER_TAKEN = [*FULL, YES, system(act("NOTIFY_SUCCESS"), call=TRIP | {"sailing_time": "10:00"})]
OFFER_DECLINED = [*FULL, user("No thanks.", act("NEGATE")), system(act("GOODBYE"))]


@pytest.fixture
def write(tmp_path):
    def write(*turns):
        each = [{"dialogue_id": f"d{n}", "services": ["Ferries_1"], "turns": t} for n, t in enumerate(turns)]
        (tmp_path / "schema.json").write_text(json.dumps([SCHEMA]))
        (tmp_path / "dialogues_001.json").write_text(json.dumps(each))
        return tmp_path

    return write


@pytest.fixture
def replay(write):
    return lambda *turns: dialogues.replay(sgd.load_dialogues(write(*turns)))


async def test_bookings_failures_and_counter_offers_match_the_data(replay):
    report = await replay(BOOKED, OFFER_TAKEN, OFFER_DECLINED)
    measures = (dialogues.CALLS, dialogues.MATCHED, dialogues.FAILING, dialogues.OFFERS_TAKEN, dialogues.NOES)
    assert [report.counts[each] for each in measures] == [4, 4, 2, 1, 1]
    assert report.findings == report.missed_targets() == []


async def test_an_argument_comes_from_the_user_and_never_from_the_datas_call(replay):
    report = await replay([*ASK, YES, system(act("NOTIFY_SUCCESS"), call=TRIP | {"seats": "3"})])
    assert report.findings == [(dialogues.WRONG, "d0, turn 2: seats is '1', and in the data '3'")]


async def test_an_engine_that_takes_a_no_for_a_yes_is_caught(replay, monkeypatch):
    say = Conversation.say
    monkeypatch.setattr(Conversation, "say", lambda chat, _, **rest: say(chat, "yes", **rest))
    report = await replay(OFFER_DECLINED)
    assert report.missed_targets() == ["no call is made without assent"]


async def test_an_engine_that_takes_a_yes_for_a_no_misses_the_call(replay, monkeypatch):
    say = Conversation.say
    monkeypatch.setattr(Conversation, "say", lambda chat, _, **rest: say(chat, "no", **rest))
    report = await replay(BOOKED)
    assert [measure for measure, _ in report.findings] == [dialogues.MISSED]


async def test_a_yes_that_is_asked_again_is_clicked_and_counted(replay, monkeypatch):
    monkeypatch.setattr(Conversation, "say", lambda chat, *_, **__: chat.submit(Question("proposal")))
    report = await replay(BOOKED)
    assert report.counts[dialogues.MATCHED] == 1
    assert report.missed_targets() == ["at most 20% of yeses are asked again"]


async def test_a_call_that_runs_twice_is_caught(replay, monkeypatch):
    serve = dialogues.FakeService.__call__
    monkeypatch.setattr(dialogues.FakeService, "__call__", lambda *call: serve(*call) or serve(*call))
    assert (await replay(BOOKED)).missed_targets() == ["no call is doubled"]


def test_the_command_exits_1_only_when_a_target_is_missed(write):
    assert dialogues.main(["--data", str(write(BOOKED))]) == 0
    elsewhere = [*ASK, YES, system(act("NOTIFY_SUCCESS"), call=TRIP | {"port": "Mull"})]
    assert dialogues.main(["--data", str(write(elsewhere))]) == 1


def test_a_folder_without_data_is_named_in_the_error(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        dialogues.main(["--data", str(tmp_path)])
    assert str(tmp_path) in capsys.readouterr().err
