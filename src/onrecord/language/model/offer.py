"""What a model may ask for now. The prompt lists these and the checks accept no others."""

from onrecord.language.scene import Scene, Waiting
from onrecord.records.registry import Signature
from onrecord.turn.steering.binding import FORM


def on_offer(scene: Scene) -> dict[str, Signature]:
    waiting = {each.signature.name for each in scene.waiting}
    return {
        name: signature
        for name, signature in scene.registry.signatures.items()
        if scene.offered is None
        or name in scene.offered
        or name in waiting
        or signature.operation.role == "intent"
    }


def waiting_acts(scene: Scene) -> list[Waiting]:
    """Those that the user was looking at first, then the latest."""
    acts = [each for each in reversed(scene.waiting) if each.signature.name != FORM]
    return sorted(acts, key=lambda each: each not in scene.asked)


def form_of(scene: Scene) -> Waiting | None:
    return next((each for each in scene.waiting if each.signature.name == FORM), None)
