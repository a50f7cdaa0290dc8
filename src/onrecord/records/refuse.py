"""How an operation, tool or effect says no."""

from collections.abc import Mapping
from typing import Any

from onrecord.text.names import capitalize, end_sentence, humanize


class Refuse(Exception):
    """Ends the act with a `code` for programs and a sentence for the customer. Nothing is committed.

    With `argument`, only that value is dropped and asked for again. With `instead`, the customer
    is offered the same act with those values.
    """

    def __init__(
        self,
        code: str,
        explanation: str = "",
        *,
        argument: str | None = None,
        instead: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(code, explanation)
        self.code = str(code)
        self.explanation = end_sentence(str(explanation) or capitalize(humanize(self.code)))
        self.argument = argument
        self.instead = instead
