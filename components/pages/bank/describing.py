"""Read and change what the owner knows of the chosen item, such as its topic and wording."""

from dataclasses import replace

from irtcore.checks.checked_items import owners_details
from irtcore.scoring.details import sounds_like_a_topic
from irtcore.texts import clean

from ...live.nodes import el
from ...live.page import Action, Outcome
from ...live.scene import Scene
from ...widgets.controls import action, labelled
from ...widgets.dialog import dialog
from ...widgets.tables import scrolling
from .state import BANK, chosen_name

_LONGEST = 10_000


def _texts(scene: Scene, name: str) -> dict[str, str]:
    """Any bank can be given topics, and one with nothing else wording too."""
    bank = scene.document(BANK).listed
    texts = {title: cells[bank.position(name)] for title, cells in owners_details(bank.details).items()}
    topic = {} if any(map(sounds_like_a_topic, texts)) else {"Topic": ""}
    return topic | texts | ({} if texts.keys() - {"Topic"} else {"Wording": ""})


def offer(scene: Scene) -> Outcome:
    name = chosen_name(scene)
    boxes = (
        labelled(
            title,
            el(
                "textarea",
                value=text,
                rows=min(1 + len(text) // 60, 5),
                maxLength=max(_LONGEST, len(text)),
                data_action=action("describe", name, title),
                data_saves=True,
            ),
            key=title,
        )
        for title, text in _texts(scene, name).items()
    )
    return Outcome(scene, dialog=dialog(name, scrolling("Its columns", el("div.stack.padded", *boxes))))


def describe(scene: Scene, name: str, title: str, text: str) -> Scene:
    bank = scene.document(BANK)
    name = bank.present_name(name)
    if _texts(scene, name).get(title, clean(text)) == clean(text):
        return scene
    own = {**bank.described.get(name, {}), title: clean(text)}
    return scene.write(BANK, replace(bank, described={**bank.described, name: own}))


ACTIONS: dict[str, Action] = {"offer-describing": offer, "describe": describe}
