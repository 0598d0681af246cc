"""Carry out a task, in whichever process or worker it was given to."""

import hashlib
from collections.abc import Callable

from .nodes import to_json
from .page import Upload, page_of
from .requests import Request, Site, attempt, effects


def line_of(**message: object) -> bytes:
    return to_json(message) + b"\n"


def key_of_files(files: list[tuple[str, bytes]]) -> str:
    digests = b"".join(hashlib.sha256(content).digest() for _, content in files)
    return f"files-{hashlib.sha256(digests).hexdigest()[:24]}"


def carry_out(
    site: Site, request: Request, files: list[tuple[str, bytes]], send: Callable[[bytes], object]
) -> None:
    """Send lines of JSON: progress, then the result."""

    def report(share: float, text: str) -> None:
        send(line_of(progress=share, text=text))

    upload = Upload(key_of_files(files), files, report)
    scene, _ = site.scene(request)
    name, *arguments = request.action
    outcome = attempt(scene, lambda: page_of(scene).tasks[name](scene, upload, *arguments))
    # Only what the task changed, since the user may have moved a slider meanwhile.
    changes = {
        each.name: each.write(outcome.scene[each.name])
        for each in scene.form.fields
        if outcome.scene[each.name] != scene[each.name]
    }
    send(
        line_of(
            result=effects(outcome, request)
            | {"changes": changes, "filesKey": upload.key, "wants": outcome.wants, "rows": outcome.rows}
        )
    )
