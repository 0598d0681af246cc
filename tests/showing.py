"""Ask the site for a page without a browser, and read what it would show."""

import json
import re

from irt_explorer.live.page import Upload
from irt_explorer.live.requests import FAULT, Request, attempt, effects
from irt_explorer.live.working import key_of_files
from irt_explorer.site import SITE


def texts(node):
    """Every text that a tree shows or reads aloud, in every row."""
    if isinstance(node, list):
        for part in [*(node[1].get(name) for name in ("value", "aria-label", "x", "y")), *node[2:]]:
            yield from texts(part)
    elif isinstance(node, dict):
        yield from ("NaN" if row is None else str(row) for row in node["rows"])
    elif node is not None:
        yield str(node)


def assert_sound(tree):
    assert [text for text in texts(tree) if re.search(r"\b(nan|NaN|inf|None)\b", text)] == []


def show(address, **request):
    path, _, query = address.partition("?")
    reply = json.loads(SITE.show(Request(path, query, **request)))
    assert FAULT not in reply["notice"]
    return reply | {"text": " ".join(texts(reply["frame"]))}


def run_task(address, files, action, documents=None):
    """In this process, where a test can see a fault."""
    path, _, query = address.partition("?")
    scene, _ = SITE.scene(request := Request(path, query, documents=documents or {}))
    upload = Upload(key_of_files(files), files, lambda share, text: None)
    result = effects(attempt(scene, lambda: scene.form.tasks[action[0]](scene, upload, *action[1:])), request)
    assert result["notice"] != FAULT
    return result
