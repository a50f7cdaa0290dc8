from importlib.metadata import version

import pytest


def test_the_version_is_the_packages(onrecord):
    assert onrecord.run("--version").stdout == f"onrecord {version('onrecord')}\n"


def test_no_command_shows_the_commands_without_loading_heavy_libraries(onrecord):
    onrecord.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    done = onrecord.run()
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and all(name in done.stdout for name in ("chat", "test", "graph"))
    assert "typer" in imported and not imported & {"sqlalchemy", "numpy", "onnxruntime", "sklearn"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["talk"], "No such command 'talk'"),
        (["chat", "--colour"], "--colour"),
        (["chat", "--user", "bob", "--anonymous"], "Leave out --user"),
        (["chat", "--user", ""], "--user must be printable text"),
        (["chat", "--conversation", ""], "--conversation must be printable text"),
        (["chat", "--db", ""], "--db is empty"),
        (["chat", "--db", "nowhere/shop.db"], "Cannot use the database nowhere/shop.db"),
        (["chat", "--db", "mysql:///shop"], "SQLite"),
        (["chat", "--db", "sqlite://shop.db"], "sqlite:///"),
        (["chat", "missing.py"], "There is no Python file missing.py"),
        (["chat", "missing.desk:app"], "There is no module 'missing.desk'"),
        (["chat", ":app"], "does not name an app"),
        (["chat", "onrecord.examples.shop:shop"], "Use onrecord.examples.shop:app"),
        (["chat", "onrecord.examples.shop:orders"], "is a Workflow, not an App"),
        (["graph", "missing.yaml"], "missing.yaml"),
    ],
)
def test_bad_arguments_get_one_line_that_names_the_cause(onrecord, arguments, cause):
    assert cause in onrecord.complaint(*arguments)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def f(:", "SyntaxError"),
        ("raise ValueError('one\\ntwo')", "ValueError: one two"),
        ("import json; json.loads('')", "JSONDecodeError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("import onrecord; onrecord.Workflow('order', dict)", "must be a pydantic model"),
    ],
)
def test_an_app_that_does_not_import_is_named_with_its_file_and_line(onrecord, tmp_path, code, cause):
    (tmp_path / "desk.py").write_text(f"# A desk\n{code}\n")
    line = onrecord.complaint("chat", "desk")
    assert cause in line and line.endswith("(desk.py, line 2)")


@pytest.mark.parametrize("spec", ["apps/desk.py:front", "apps.desk:front", "apps/email.py"])
def test_an_app_can_import_its_siblings_and_the_current_directory(onrecord, tmp_path, spec):
    (tmp_path / "apps").mkdir()
    (tmp_path / "settings.py").write_text("DB = 'sqlite://'")
    (tmp_path / "apps" / "desk.py").write_text(
        "import onrecord, settings\nfront = onrecord.App(db=settings.DB)"
    )
    (tmp_path / "apps" / "email.py").write_text("from desk import front as app")
    [turn] = onrecord.turns({"click": "card_1", "option": "confirm"}, options=[spec])
    assert turn["facts"][0]["code"] == "unknown_card"


def test_a_corrupt_database_is_named_and_left_alone(onrecord, tmp_path):
    (notes := tmp_path / "notes.db").write_text("not a database\n" * 100)
    assert "Cannot use the database notes.db" in onrecord.complaint("chat", "--db", "notes.db")
    assert notes.read_text() == "not a database\n" * 100


def test_another_users_conversation_is_refused(onrecord):
    options, click = ["--db", "shop.db", "--conversation", "c1"], {"click": "card_1", "option": "confirm"}
    onrecord.turns(click, options=options)
    line = onrecord.complaint("chat", "--json", *options, "--user", "bob", lines=[click, click])
    assert "belongs to another user" in line


def test_a_missing_encoder_is_named_before_anything_is_typed(onrecord):
    onrecord.environment["ONRECORD_ENCODER"] = "nowhere"
    done = onrecord.run("chat")
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and "ONRECORD_ENCODER" in line
