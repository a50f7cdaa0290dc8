"""`onrecord test --app` and `onrecord graph APP`, run as commands."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

APP = """
from decimal import Decimal
from pathlib import Path
from pydantic import BaseModel
from onrecord import App, Workflow

class Order(BaseModel):
    refunded: Decimal = Decimal(0)

orders = Workflow("order", Order)

@orders.operation
def refund(order: Order, amount: Decimal) -> None:
    "Refund an order."
    print("drafting")
    order.refunded += amount

refund.effect(lambda: Path("paid").touch())
app = App([orders], db="sqlite:///real.db")
"""
START = [
    {"put": {"workflow": "order", "id": "A-17", "record": {}, "owner": "ada"}},
    {"say": "refund 20 on A-17"},
]


def onrecord(*arguments, cwd):
    command = [Path(sys.executable).with_name("onrecord"), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.fixture
def play(tmp_path):
    (tmp_path / "desk.py").write_text(APP)

    def play(*endings):
        for index, steps in enumerate(endings):
            (tmp_path / f"{index}.json").write_text(
                json.dumps({"name": str(index), "steps": [*START, *steps]})
            )
        done = onrecord(
            "test",
            *(f"{index}.json" for index in range(len(endings))),
            "--app",
            "desk.py:app",
            "--json",
            cwd=tmp_path,
        )
        return done.returncode, json.loads(done.stdout)

    return play


def refunded(amount):
    return {"expect_record": {"workflow": "order", "id": "A-17", "fields": {"refunded": amount}}}


def test_a_scenario_takes_real_turns_and_touches_no_real_store_or_effect(play, tmp_path):
    confirmed = [{"click": "confirm"}, {"expect_facts": ["operational_outcome"]}, refunded(20)]
    code, report = play(confirmed, [refunded("0"), {"expect_allowed": "refund"}])
    assert (code, report["passed"], report["failed"]) == (0, 2, 0)
    assert not (tmp_path / "paid").exists()
    assert not (tmp_path / "real.db").exists()


def test_a_failure_gives_the_step_what_was_expected_what_held_and_why(play):
    wrong_workflow = {"put": {"workflow": "ordr", "id": "1", "record": {}}}
    code, report = play(
        [refunded(20)], [{"expect_facts": [{"kind": "proposed_change", "after": 25}]}], [wrong_workflow]
    )
    record, fact, workflow = (result["failures"][0] for result in report["results"])
    assert (code, report["failed"]) == (1, 3)
    assert (record["index"], record["expected"], record["found"]) == (
        2,
        "refunded of order A-17 is 20",
        '"0"',
    )
    assert "Shall I refund 20 on order A-17?" in record["why"]
    assert '"after": "20"' in fact["found"]
    assert "It has: order" in workflow["why"]


def test_an_apps_flow_can_be_drawn(tmp_path):
    drawn = onrecord("graph", "onrecord.examples.clinic:app", cwd=tmp_path)
    assert (drawn.returncode, "flowchart" in drawn.stdout, "reception" in drawn.stdout) == (0, True, True)
    (tmp_path / "desk.py").write_text(APP)
    plain = onrecord("graph", "desk.py:app", cwd=tmp_path)
    assert (plain.returncode, "has no flow" in plain.stderr) == (2, True)
