"""Open any file, and press whatever a page then offers."""

import json

from hypothesis import strategies as st

from irt_explorer.live.requests import FAULT, Request
from irt_explorer.live.working import carry_out
from irt_explorer.site import SITE
from tests.bad_input.values import JUNK, NUMBERS
from tests.showing import assert_sound, run_task, show

# These take seconds, and read nothing that the user gave.
_EXAMPLES = {"simulate", "entrance-test", "a-class", "example"}


def actions_in(node, kind="data-action"):
    if isinstance(node, list):
        if isinstance(node[1].get(kind), str) and not node[1].get("disabled"):
            options = (
                [option[1]["value"] for option in node[2:] if option[1]["value"]]
                if node[0] == "select"
                else None
            )
            yield json.loads(node[1][kind]), node[0], options
        for child in node[2:]:
            yield from actions_in(child, kind)


def with_a_value(data, action, tag, options):
    if tag in ("input", "select", "textarea"):
        return [*action, data.draw(st.sampled_from(options) if options else NUMBERS | JUNK)]
    return action


def opened_or_explained(address, files, views, answers, task="open"):
    """A refusal says why and changes nothing; what opens can be shown in every view."""
    result = run_task(address, files, [task, *answers])
    if not result["documents"]:
        assert result["dialog"] or result["notice"].endswith((".", "”"))
    for view in views if result["documents"] else ():
        reply = show(f"{address}?{view}", documents=result["documents"])
        assert reply["notice"] == ""
        if not any(b"nan" in content.lower() or b"inf" in content.lower() for _, content in files):
            assert_sound(reply["frame"])
    return result["documents"]


def carried_out(address, files, action, documents):
    """Unlike `run_task`, this also gives the persons' rows, and all as the browser gets it."""
    (path, _, query), lines = address.partition("?"), []
    carry_out(SITE, Request(path, query, action=action, documents=documents), files, lines.append)
    result = json.loads(lines[-1])["result"]
    assert result["notice"] != FAULT
    return result


def press_around(data, address, files, documents, first=None):
    """Tasks get the `files`, as they do from the tab that holds them. `first` is a dialog that is open."""
    reply = show(address, documents=documents) | {"dialog": first}
    for _ in range(3):
        address, tree = f"{reply['path']}?{reply['query']}", reply["dialog"] or reply["frame"]
        tasks = [x for x in actions_in(tree, "data-task") if x[0][0] not in _EXAMPLES]
        if tasks and data.draw(st.booleans()):
            action, tag, options = data.draw(st.sampled_from(tasks))
            action = with_a_value(data, action, tag, options) if tag == "select" else action
            done = carried_out(address, files, action, documents)
            documents = documents | done["documents"]
            reply = show(address, documents=documents) | {"dialog": done["dialog"]}
        else:
            offered = [*actions_in(tree)] or [*actions_in(reply["frame"])]
            action = with_a_value(data, *data.draw(st.sampled_from(offered)))
            reply = show(address, action=action, documents=documents)
            documents = documents | reply["documents"]
        assert_sound(reply["frame"])
