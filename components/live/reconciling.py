"""Make a link and the document that it names agree."""

from collections.abc import Callable
from dataclasses import replace

from .documents import OWN, Document, T
from .page import Outcome
from .scene import Scene


def reconciled(
    scene: Scene, document: Document[T], field: str, wanted: str, example: Callable[[Scene, str], Outcome]
) -> Outcome:
    """The scene in which `field` names what is shown, unless a link that was just followed `wanted` another.

    The browser then turns to a copy of that name. The outcome is for when it has none.
    """
    present = scene.document(document)
    shown = document.link_name(present)
    if wanted in ("", shown):
        return Outcome(scene.replace(**{field: shown}))
    if wanted.startswith(OWN):
        instead = (
            "This link was made with someone's own work, which no link holds and this browser does not have."
            f" You see “{document.title(present)}” instead."
        )
        outcome = Outcome(scene.replace(**{field: shown}), instead)
    else:
        outcome = example(scene.replace(**{field: wanted}), wanted)
        if scene.is_on_examples:
            outcome = replace(outcome, notice="")  # It takes the place of nothing of the user's.
    return replace(outcome, wants=(document.name, wanted))
