import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from onrecord.flow import (
    Enter,
    Flow,
    InvalidFlow,
    Repair,
    Stack,
    Stage,
    Step,
    load_flow,
    parse_flow,
    predicate,
    to_document,
)
from onrecord.flow.documents import document_schema, parse_document
from tests.flow.hire import HIRE

SAMPLES = Path(__file__).parent / "samples"
SCHEMA = json.loads((files("onrecord.flow") / "flow.schema.json").read_text(encoding="utf-8"))
END = {"id": "end", "terminal": True}
BOMB = "a0: &a0 {k: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(9))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"steps": [END | {"alow": ["x"]}]}, "steps[0].alow: Unknown key. Did you mean 'allow'?"),
        ({"steps": [END | {"alow": None}]}, "steps[0].alow: Unknown key"),
        ({"steps": [END | {"allow": "x"}]}, "steps[0].allow: Expected a list, found text."),
        ({"steps": [END | {"terminal": "yes"}]}, "steps[0].terminal: Expected true or false"),
        ({"steps": [END | {"gate": "never"}]}, "steps[0].gate: Expected 'always'."),
        (
            {"steps": [END | {"gate": {"not": {"is_tru": "x"}}}]},
            "gate.not.is_tru: Unknown key. Did you mean 'is_true'?",
        ),
        ({"steps": [END | {"gate": {"is_set": "a", "done": "b"}}]}, "exactly one key"),
        ({"steps": [END | {"gate": {"is_set": None}}]}, "found null"),
        ({"name": "c", "stages": []}, "stages: "),
        (
            {"name": "c", "stages": [END | {"next": [{"to": "end"}]}]},
            "stages[0].next[0].when: This is required",
        ),
        (
            {"name": "c", "stages": [END], "policies": [{"kind": "hide"}]},
            "policies[0]: Expected an object whose",
        ),
        (
            {"conversation": {"name": "c", "stages": [END, END]}},
            "conversation.stages[1]: The id 'end' is used twice",
        ),
        ({"skills": [{"flow": {"steps": [END | {"after": ["x"]}]}}]}, "skills[0].flow.steps[0].after[0]: "),
        ({"flow": {"steps": [END | {"allow": ["pya"]}]}, "tools": [{"name": "pay"}]}, "Did you mean 'pay'?"),
        (
            {"flow": {"steps": [END]}, "tools": [{"name": "a"}, {"name": "a"}]},
            "tools[1]: 'a' is declared twice",
        ),
        ({"flow": {"steps": [END | {"gate": {"decided": "q"}}]}}, "There is no question 'q'"),
        ({"flow": {"steps": [END]}, "conversation": {"name": "c", "stages": [END]}}, "not both"),
        ({"flow": {"steps": [END]}, "use_fragments": [{"name": "x"}]}, "use_fragments: "),
        ({"name": "s", "steps": ["trun"]}, "steps[0]: Expected 'turn'"),
        ({"name": "s", "steps": ["turn"]}, "This is a scenario"),
        ({"stage": []}, "Expected an object with `flow`"),
    ],
)
def test_a_wrong_document_is_refused_with_the_place_and_the_mend(document, message):
    with pytest.raises(InvalidFlow) as caught:
        parse_flow(document)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"steps": [{"id": "a", "id": "b"}]}', "steps[0]: The key 'id' is given twice"),
        (
            "a.yaml",
            "steps: []\nsteps: []\n",
            'line 2, column 1: This is not valid YAML: found duplicate key "steps"',
        ),
        ("a.json", '{"steps": [\n}', "line 2, column 1"),
        ("a.json", '{"steps": [], "x": NaN}', "x: JSON has no such float"),
        ("a.yaml", "steps: !!python/object/apply:print [1]", "line 1"),
        ("a.json", '{"steps": ["\\ud800"]}', "steps[0]: This text holds half of a character"),
        ("a.json", '{"steps": [], "a\\nb": 1}', "a\\nb: Unknown key"),
        ("a.yaml", "steps: !!bool maybe", "not valid YAML"),
        ("a.yaml", "", "Expected an object"),
        ("a.yaml", "steps: &loop [*loop]", "levels deep"),
        pytest.param("a.yaml", BOMB, "counting each use of an alias", id="aliases"),
        pytest.param("a.json", "[" * 70 + "]" * 70, "levels deep", id="deep"),
        pytest.param("a.json", "[" * 100_000, "levels deep", id="very deep"),
        pytest.param("a.json", " " * 5_000_000, "larger than 4 MiB", id="large"),
    ],
)
def test_a_broken_file_gives_one_line_that_names_it(tmp_path, name, content, message):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(InvalidFlow) as caught:
        load_flow(path)
    [line] = str(caught.value).splitlines()
    assert line.startswith(str(path)) and message in line


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidFlow, match=r"gone\.json: It cannot be read"):
        load_flow(tmp_path / "gone.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_is_read_as_version_1_2_with_aliases(tmp_path, encoding):
    (path := tmp_path / "f.yml").write_text(
        "steps:\n- &a {id: no, done: {eq: [at, 9:30]}, ask: Où?}\n- {<<: *a, id: on}\n", encoding=encoding
    )
    flow = load_flow(path)
    assert (Stack(flow, values={"at": "9:30"}).done, flow.steps[1].ask) == (("no", "on"), "Où?")


def test_what_is_ignored_gives_a_warning_unless_it_is_a_hosting_setting():
    document = parse_document(
        {
            "conversation": {"name": "c", "stages": [END | {"frame": {}, "resolve": [{"slot": "fare"}]}]},
            "tools": [{"name": "t", "changes": False, "http": {}, "respons": 1}],
            "voice": {"any": "thing"},
            "phases": [{}],
            "test": [],
        }
    )
    assert [fault.place for fault in document.ignored] == [
        ("test",),
        ("phases",),
        ("tools", 0, "respons"),
        ("conversation",),
    ]
    assert document.flow.slots == ("fare",)


def test_a_count_may_be_written_with_a_point():
    flow = parse_flow(
        {"name": "c", "stages": [END | {"repair": {"reprompt_after": 3.0, "escalate_after": None}}]}
    )
    assert flow.repair_policies == {"end": Repair(reprompt_after=3)}


def test_loading_a_flow_warns_of_a_stray_key():
    with pytest.warns(UserWarning, match="Did you mean 'tools'"):
        parse_flow({"flow": {"steps": [END]}, "tool": []})


@pytest.mark.parametrize(
    "flow",
    [
        HIRE,
        Flow("short", [Stage("book", collect="day", commit="book", next="end"), Stage("end", terminal=True)]),
        load_flow(SAMPLES / "kennel.yaml"),
        load_flow(SAMPLES / "sauna.spec.json"),
    ],
    ids=lambda flow: flow.name,
)
def test_an_exported_flow_fits_the_schema_and_loads_back_the_same(flow):
    document = json.loads(json.dumps(to_document(flow)))
    jsonschema.validate(document, SCHEMA)
    again = parse_flow(document)
    assert (again.all_steps, again.computed, again.state) == (flow.all_steps, flow.computed, flow.state)
    assert Stack(again).snapshot() == Stack(flow).snapshot()
    assert to_document(again) == document


@pytest.mark.parametrize(
    "step", [Step("a", done=predicate(bool, "anything")), Step("a", terminal=True, enter=Enter(print))]
)
def test_python_code_is_never_dropped_from_an_export_in_silence(step):
    with pytest.raises(ValueError, match=r"[Nn]o document can hold"):
        to_document(Flow("f", [step]))


def test_the_shipped_schema_is_current():
    assert document_schema() == SCHEMA, "refresh it: python -m onrecord.flow.documents"


@pytest.mark.parametrize("name", ["sauna.spec.json", "sauna.adult.scenario.json"])
def test_the_schema_takes_the_samples_and_catches_a_misspelt_key(name):
    document = json.loads((SAMPLES / name).read_text()) | {"$schema": "flow.schema.json"}
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert validator.is_valid(document)
    document["steps"][0]["alow"] = []
    assert not validator.is_valid(document)
