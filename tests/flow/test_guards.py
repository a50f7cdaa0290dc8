import pytest

from onrecord.errors import DefinitionError
from onrecord.flow import (
    Marking,
    all_of,
    always,
    any_of,
    called_ok,
    captured,
    decided,
    done,
    eq,
    is_set,
    is_true,
    predicate,
)


def test_f1_null_is_absent_and_one_is_not_true():
    values = {"bike": None, "id_ok": 1}
    guards = [captured("bike"), is_true("id_ok"), eq("id_ok", True)]
    assert [guard.holds(values, Marking()) for guard in guards] == [False, False, False]


@pytest.mark.parametrize(
    ("guard", "holds"),
    [
        (always, True),
        (all_of(), True),
        (any_of(), False),
        (is_set("zero"), True),
        (eq("box", {"sizes": [1.0]}), True),
        (eq("box", {"sizes": [True]}), False),
        (eq("box", {}), False),
        (called_ok("scan") & done("door"), True),
        (is_true("zero") | ~done("door"), False),
        (predicate(lambda values: values["zero"] < 1, "there is none"), True),
    ],
)
def test_a_guard_reads_the_state_and_the_marking(guard, holds):
    assert guard.holds({"zero": 0, "box": {"sizes": [1]}}, Marking({"door"}, {"scan": 1})) is holds


@pytest.mark.parametrize(
    ("answer", "met"),
    [
        (None, []),
        (True, ["yes"]),
        (False, ["no"]),
        ("none_of_these", ["no"]),
        ("red", ["yes", "red"]),
        (0, ["yes", "low"]),
        (3, ["yes", "high"]),
    ],
)
def test_an_answer_meets_only_the_expectations_that_it_fits(answer, met):
    guards = {
        "yes": decided("q"),
        "no": decided("q", False),
        "red": decided("q", "red"),
        "low": decided("q", at_most=1),
        "high": decided("q", at_least=1),
    }
    assert [name for name, guard in guards.items() if guard.holds({"decision:q": answer}, Marking())] == met


def test_a_guard_describes_itself_and_lists_what_it_reads():
    guard = (is_true("a") | eq("b", "x")) & ~decided("q")
    assert guard.describe() == '(a is true or b equals "x") and not (the answer to q is yes)'
    assert (guard.keys, guard.questions) == (("a", "b"), ("q",))


def test_the_truth_tree_shows_which_part_is_false():
    truth = (is_true("a") & is_true("b")).truth({"a": True}, Marking())
    assert [(child.desc, child.holds) for child in truth.children] == [
        ("a is true", True),
        ("b is true", False),
    ]


def test_joining_guards_with_and_is_caught():
    with pytest.raises(DefinitionError, match="&"):
        _ = is_true("a") and is_true("b")
