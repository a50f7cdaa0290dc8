import json
from pathlib import Path

import pytest

from onrecord.errors import InvalidInput
from onrecord.flow.documents import Scenario
from onrecord.verify import collect, run_scenario
from tests.flow.hire import HIRE, hire

SAMPLES = Path(__file__).parents[1] / "flow" / "samples"


def scenario(*steps):
    return Scenario.model_validate({"name": "s", "steps": list(steps)})


def setting(**values):
    return [{"set": {"key": key, "value": value}} for key, value in values.items()]


def saved(path, document):
    path.write_text(json.dumps(document))
    return path


def first_step_is(name):
    return {"steps": [{"id": name, "done": {"is_true": "over"}}]}


@pytest.mark.parametrize("check", collect(SAMPLES / "kennel.yaml").checks, ids=str)
def test_the_scenarios_in_a_document_run_under_pytest(check):
    check.verify()


def test_a_scenario_file_finds_its_sibling():
    [check] = collect(SAMPLES / "sauna.adult.scenario.json").checks
    assert check.run().passed


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([*setting(id_ok=True), {"expect_active": ["pick"]}], 'add a "turn"'),
        ([*setting(id_ok=True), "turn", {"expect_active": ["who"]}], "who is done already"),
        ([{"expect_active": ["pay"]}], "it waits until pick is done"),
        ([{"expect_active": ["pik"]}], "Did you mean 'pick'?"),
        ([{"expect_active": ["answer"]}], "not driving"),
        ([{"expect": {"done": ["who"]}}], "it waits until id_ok is true"),
        ([{"expect_allowed": "charge"}], "agreed is true"),
        ([{"expect_denied": "check_id"}], "active: who"),
        (["expect_complete"], "still required: bye"),
        ([{"say": "hello"}], "--app"),
        ([{"click": {"option": "confirm", "card": 1}}], "--app"),
    ],
)
def test_a_scenario_stops_at_its_first_failure_and_says_why(steps, why):
    [failure] = run_scenario(scenario(*steps, "expect_complete"), HIRE).failures
    assert failure.index == len(steps) - 1
    assert why in failure.unmet.why


def test_consecutive_writes_are_one_batch():
    steps = [
        *setting(id_ok=True, bike="A"),
        "turn",
        *setting(bike="B", agreed=True),
        {"expect_denied": "charge"},
    ]
    assert run_scenario(scenario(*steps), HIRE).passed


def test_a_flag_that_never_rose_can_be_expected_false():
    assert run_scenario(
        scenario({"expect_slot": {"key": "repair:pick:escalate", "value": False}}), HIRE
    ).passed


def test_a_redacted_value_is_compared_but_never_reported():
    steps = [*setting(pin="4711"), *({"expect": {"state": {"pin": pin}}} for pin in ("4711", "0815"))]
    result = run_scenario(scenario(*steps), hire(redact=["pin"]))
    assert result.failures[0].index == 2
    assert "4711" not in str(result) and "0815" not in str(result)


def test_a_scenario_pairs_with_the_document_before_it_or_else_the_first_after(tmp_path):
    paths = [
        saved(tmp_path / "1.json", {"name": "one", "steps": [{"expect_active": ["a"]}]}),
        saved(tmp_path / "a.json", first_step_is("a")),
        saved(tmp_path / "b.json", first_step_is("b")),
        saved(tmp_path / "2.json", {"name": "two", "steps": [{"expect_active": ["b"]}]}),
        saved(tmp_path / "c.json", first_step_is("c")),
    ]
    assert [check.run().passed for check in collect(*paths).checks] == [True, True]


def test_a_scenario_with_no_flow_names_the_sibling_that_it_looked_for(tmp_path):
    with pytest.raises(InvalidInput, match=r"x\.spec\.json"):
        collect(saved(tmp_path / "x.sad.scenario.json", {"name": "s", "steps": []}))


def test_a_test_runs_to_its_end_and_forgives_only_an_expected_refusal(tmp_path):
    script = [{"tool": "t"}, {"user": "hi"}, {"tool": "t"}, {"expect": {"blocked": ["t"], "complete": True}}]
    document = {"flow": first_step_is("a"), "tests": [{"name": "t", "script": script}]}
    [check] = collect(saved(tmp_path / "app.json", document)).checks
    assert [failure.index for failure in check.run().failures] == [0, 3]
    with pytest.raises(AssertionError, match="step 0"):
        check.verify()


def test_a_skill_without_a_flow_admits_everything_and_names_its_tests(tmp_path):
    script = [{"tool": "hours"}, {"expect": {"state": {"found": {"ok": True}}}}]
    skill = {
        "name": "faq",
        "inputs": {},
        "tools": [{"name": "hours", "save_response_as": "found"}],
        "tests": [{"name": "answers", "script": script}],
    }
    suite = collect(saved(tmp_path / "app.json", {"skills": [skill]}))
    assert ([str(check.run()) for check in suite.checks], suite.warnings) == (["ok   faq/answers"], ())
