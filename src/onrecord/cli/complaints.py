"""How the command line names bad input: one line on stderr, with nothing in it that a terminal would obey."""

import sys


def complain(cause: str) -> None:
    line = "".join(each if each.isprintable() else repr(each)[1:-1] for each in " ".join(cause.split()))
    print(f"onrecord: {line}", file=sys.stderr, flush=True)
