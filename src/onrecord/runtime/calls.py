"""Calling an app's hooks that may do I/O. Whatever they raise is a result, never the turn's exception."""

import asyncio
import inspect
import logging
from collections.abc import Iterator, Mapping
from typing import Any

from onrecord.records.hooks import Hook
from onrecord.turn.reads import Returned

logger = logging.getLogger("onrecord")


async def call(hook: Hook, given: Mapping[str, Any], timeout: float) -> Returned:
    """A plain function runs in a thread, so that it cannot stall other conversations."""
    try:
        async with asyncio.timeout(timeout):
            value = hook(given) if hook.is_async else await asyncio.to_thread(_to_the_end, hook, given)
            if inspect.isawaitable(value):
                value = await value
            if inspect.isasyncgen(value):
                value = [item async for item in value]
    except asyncio.CancelledError as error:
        # Unless this task is being cancelled, something inside the hook was, which is the hook's failure.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        return Returned(given["ctx"], error=RuntimeError(f"The hook raised {error!r}."))
    except Exception as error:
        return Returned(given["ctx"], error=error)
    return Returned(given["ctx"], value)


def _to_the_end(hook: Hook, given: Mapping[str, Any]) -> Any:
    value = hook(given)
    return list(value) if isinstance(value, Iterator) else value
