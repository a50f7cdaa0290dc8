"""How the command line names what went wrong: one line on stderr, with the cause and no traceback."""

import logging
import sys
import sysconfig
import traceback
from pathlib import Path

import onrecord
from onrecord.cli.inert import inert
from onrecord.errors import OnRecordError


def complain(cause: str) -> None:
    print(f"onrecord: {inert(' '.join(cause.split()))}", file=sys.stderr, flush=True)


def describe(error: BaseException) -> str:
    """The error, and the last line of the app's own code that led to it."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg} ({_short(error.filename)}, line {error.lineno})"
    libraries = (
        "<",
        str(Path(onrecord.__file__).parent),
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")),
    )
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(libraries)]
    if isinstance(error, OnRecordError):
        cause = str(error)
    else:
        cause, own = f"{type(error).__name__}: {error}".removesuffix(": "), own or frames
    return f"{cause} ({_short(own[-1].filename)}, line {own[-1].lineno})" if own else cause


def complain_of_logged_errors() -> None:
    """The engine logs an app's bugs and hides them from the customer. An app's own logging set-up wins."""
    logger = logging.getLogger("onrecord")
    if not logger.hasHandlers():
        logger.addHandler(_OneLine())


class _OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message, error = record.getMessage(), record.exc_info and record.exc_info[1]
        complain(f"{message.removesuffix(str(error))} {describe(error)}" if error else message)


def _short(filename: str) -> str:
    path = Path(filename)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else filename
