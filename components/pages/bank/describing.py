"""Change what the owner knows of the items, such as topic and wording: for one item, or from a table."""

from dataclasses import replace

from irtcore import InputError
from irtcore.checks.checked_items import owners_details
from irtcore.files.banks import BANK_MEGABYTES
from irtcore.files.cells import File
from irtcore.files.descriptions import Descriptions, read_descriptions
from irtcore.scoring.details import sounds_like_a_topic
from irtcore.texts import clean

from ...live.nodes import el
from ...live.page import Action, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, labelled
from ...widgets.dialog import dialog
from ...widgets.files import accepting, file_button
from ...widgets.tables import note, scrolling
from ...widgets.words import counted, listed
from .state import BANK, chosen_name

_LONGEST = 10_000


def _texts(scene: Scene, name: str) -> dict[str, str]:
    """An item's own columns, with an empty topic and wording where the bank has none."""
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
    for_all = el(
        "div.row",
        note("For all items at once, bring a table with their names and columns such as Topic and Wording."),
        file_button("Open a table…", accepting("describe-all", BANK_MEGABYTES, opens=False), primary=False),
    )
    own = scrolling("Its columns", el("div.stack.padded", *boxes))
    return Outcome(scene, dialog=dialog(name, own, for_all))


def _with(scene: Scene, texts: Descriptions) -> Scene:
    bank = scene.document(BANK)
    merged = {name: {**bank.described.get(name, {}), **own} for name, own in texts.items()}
    return scene.write(BANK, replace(bank, described={**bank.described, **merged}))


def describe(scene: Scene, name: str, title: str, text: str) -> Scene:
    bank = scene.document(BANK)
    name = bank.present_name(name)
    if _texts(scene, name).get(title, clean(text)) == clean(text):
        return scene
    return _with(scene, {name: {title: clean(text)}})


def descriptions_in(scene: Scene, upload: Upload) -> Descriptions:
    if len(upload.files) != 1:
        raise InputError("Open one table at a time.")
    return read_descriptions(File(*upload.files[0]), scene.document(BANK).listed.names)


def describe_all(scene: Scene, texts: Descriptions) -> Outcome:
    """Add the texts, also those of items that the bank lacks, since next year's may bear those names."""
    bank = scene.document(BANK).listed
    known = {title.casefold(): title for title in owners_details(bank.details)}
    texts = {
        name: {known.get(x.casefold(), x): text for x, text in own.items()} for name, own in texts.items()
    }
    titles = dict.fromkeys(title for own in texts.values() for title in own)
    lacking, others = [x for x in bank if x not in texts], [x for x in texts if x not in bank]
    told = [
        f"Added {listed(titles, most=6)} to {counted(len(bank) - len(lacking), 'item')} of the open bank.",
        f"The table has nothing on {listed(lacking, 'or', 4)}." * bool(lacking),
        f"Not in the bank, and kept until they are: {listed(others, most=4)}." * bool(others),
    ]
    return Outcome(_with(scene, texts), " ".join(filter(None, told)))


ACTIONS: dict[str, Action] = {"offer-describing": offer, "describe": describe}
TASKS: dict[str, Action] = {
    "describe-all": lambda scene, upload: describe_all(scene, descriptions_in(scene, upload))
}
