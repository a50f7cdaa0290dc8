import json
from pathlib import Path

from typer.testing import CliRunner

from onrecord.cli import commands
from onrecord.flow import Flow, Step, eq
from onrecord.verify import mermaid

SAMPLES = Path(__file__).parents[1] / "flow" / "samples"


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)))


def test_passing_files_exit_0_and_are_counted():
    result = run("test", SAMPLES / "kennel.yaml", "--json")
    report = json.loads(result.output)
    assert (result.exit_code, report["passed"], report["failed"]) == (0, 4, 0)


def test_a_failure_exits_1_and_shows_the_step_what_was_expected_and_why(tmp_path):
    (path := tmp_path / "s.yaml").write_text("name: too soon\nsteps: [turn, {expect_allowed: unlock}]")
    result = run("test", SAMPLES / "sauna.spec.json", path)
    assert result.exit_code == 1
    assert result.output.splitlines()[1:] == [
        "FAIL too soon",
        "     step 1 (expect_allowed)",
        "       expected: unlock is admitted",
        "       found:    it is refused (not_yet)",
        "       why:      it waits until paid is true and step age is done",
        "0 passed, 1 failed",
    ]


def test_the_graph_shows_branches_escalations_and_digressions():
    lines = {line.strip() for line in run("graph", SAMPLES / "kennel.yaml").output.splitlines()}
    assert lines >= {
        "flowchart TD",
        's0 -->|"vaccinated is true"| s1',
        's0 -->|"escalates"| s5',
        's4(["bye"])',
        'subgraph d0["safety, then end"]',
    }


def test_an_app_made_of_skills_is_drawn_one_skill_at_a_time(tmp_path):
    (path := tmp_path / "app.yaml").write_text(
        "skills: [{name: faq, flow: {steps: [{id: a, terminal: true}]}}]"
    )
    assert "--skill: faq" in str(run("graph", path).exception)
    assert run("graph", path, "--skill", "faq").output == 'flowchart TD\n  s0(["a"])\n'


def test_no_name_can_break_out_of_its_label():
    drawn = mermaid(Flow("f", [Step('end"]\n<b>', gate=eq("k", "|"), terminal=True)]))
    assert drawn == 'flowchart TD\n  s0(["end#34;]#10;#60;b#62;<br>only if k equals #34;#124;#34;"])'
