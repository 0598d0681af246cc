"""A lesson, and its two stored forms: a JSON file, and the same packed into a link."""

import base64
import binascii
import json
import re
import zlib
from dataclasses import asdict, dataclass, fields
from functools import cache
from importlib.resources import files
from urllib.parse import parse_qsl

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.documents import Stored
from ...live.fields import DRAWN, LONGEST_LINK
from ..catalog import SCENE_PAGES

FORMAT, VERSION = "irt-explorer-lesson", 3
"""Version 2 is version 3 without sketches and strokes. Version 1 lacks the lists of names as well."""
MOST_STEPS = 60
LONGEST_TEXT = 1000
LESSON_MEGABYTES = 1
_MOST_NAMES = 60
_NAME = re.compile(r"[\w-]{1,100}")


@dataclass(frozen=True)
class Question:
    prompt: str
    fact: str = ""
    """The name of one of the frame's facts. irtcore gives its value each time, so no answer is stored."""
    change: str = ""
    """Settings, as in a link, whose effect is to be predicted."""
    hint: str = ""
    explanation: str = ""
    hides: tuple[str, ...] | None = None
    """The parts that wait for the answer. None leaves the choice to the fact."""
    sketch: str = ""
    """In place of a fact: the panel on which people are to sketch a curve."""
    curve: str = ""
    """That curve's name."""


@dataclass(frozen=True)
class Step:
    scene: str
    """A page and its query, such as /item?model=3pl&c=0.25."""
    caption: str = ""
    question: Question | None = None
    panels: tuple[str, ...] = ()
    sliders: tuple[str, ...] = ()
    """With neither panels nor sliders, it shows the whole page."""


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    summary: str = ""
    steps: tuple[Step, ...] = ()


def _version_for(lesson: Lesson) -> int:
    """The lowest version that holds a lesson, so that earlier releases open it if they can."""
    settings = {name.lower() for step in lesson.steps for name, _ in parse_qsl(step.scene.partition("?")[2])}
    has_a_sketch = any(step.question and step.question.sketch for step in lesson.steps)
    return 2 if settings.isdisjoint(DRAWN) and not has_a_sketch else VERSION


def dump(lesson: Lesson) -> Stored:
    content = asdict(
        lesson,
        dict_factory=lambda pairs: {
            key: value
            for key, value in pairs
            if value or (key in ("steps", "prompt", "hides") and value is not None)
        },
    )
    return {"format": FORMAT, "version": _version_for(lesson), **content}


def _texts(
    kind: type, given: object, where: str, *, needed: tuple[str, ...] = (), nested: tuple[str, ...] = ()
) -> dict[str, str]:
    if not isinstance(given, dict):
        raise InputError(f"{where} should be a set of fields in braces.")
    known = [field.name for field in fields(kind)]
    for name in [*needed, *given]:
        if name not in known:
            raise InputError(f"{where} has the unknown field {quoted(name)}. It can have {', '.join(known)}.")
        if name not in given:
            raise InputError(f"{where} has no “{name}”.")
        longest = LONGEST_LINK if name == "scene" else LONGEST_TEXT
        if name not in nested and not (
            isinstance(given[name], str)
            and len(given[name]) <= longest
            and given[name].encode(errors="replace").decode() == given[name]
        ):
            raise InputError(f"{where}: “{name}” should be a text of at most {longest:,} characters.")
    return {name: value for name, value in given.items() if name not in nested}


def _names(given: Stored, field: str, where: str) -> tuple[str, ...]:
    names = given.get(field, ())
    if not (
        isinstance(names, list | tuple)
        and len(names) <= _MOST_NAMES
        and all(isinstance(name, str) and _NAME.fullmatch(name) for name in names)
    ):
        raise InputError(f'{where}: “{field}” should be a list of names, such as ["one", "two"].')
    return tuple(dict.fromkeys(names))


def _question(given: Stored, where: str) -> Question:
    is_sketch = isinstance(given, dict) and bool(given.get("sketch") or given.get("curve"))
    needed = ("prompt", "sketch", "curve") if is_sketch else ("prompt", "fact")
    texts = _texts(Question, given, where, needed=needed, nested=("hides",))
    if is_sketch and (texts.get("fact") or not (_NAME.fullmatch(texts["sketch"]) and texts["curve"])):
        raise InputError(f"{where} should have either a “fact”, or a panel as its “sketch” and a “curve”.")
    return Question(**texts, hides=_names(given, "hides", where) if "hides" in given else None)


def _step(given: Stored, where: str) -> Step:
    texts = _texts(Step, given, where, needed=("scene",), nested=("question", "panels", "sliders"))
    if (path := texts["scene"].partition("?")[0]) not in SCENE_PAGES:
        raise InputError(
            f"{where} is on the page {quoted(path)}. A scene starts with one of {', '.join(SCENE_PAGES)}."
        )
    asked = given.get("question")
    return Step(
        **texts,
        question=None if asked is None else _question(asked, f"{where}'s question"),
        panels=_names(given, "panels", where),
        sliders=_names(given, "sliders", where),
    )


def load(given: object) -> Lesson:
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise InputError(f'This is not a lesson file: it has no "format": "{FORMAT}".')
    if given.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"This lesson has the version {quoted(str(given.get('version')))}, and this IRT Explorer"
            f" reads versions up to {VERSION}."
        )
    content = {name: value for name, value in given.items() if name not in ("format", "version")}
    texts = _texts(Lesson, content, "The lesson", needed=("steps",), nested=("steps",))
    if not isinstance(content["steps"], list | tuple) or len(content["steps"]) > MOST_STEPS:
        raise InputError(f"The lesson's “steps” should be a list of at most {MOST_STEPS}.")
    return Lesson(
        **texts, steps=tuple(_step(step, f"Step {number}") for number, step in enumerate(content["steps"], 1))
    )


def read(content: bytes) -> Lesson:
    try:
        return load(json.loads(content))
    except json.JSONDecodeError as error:
        raise InputError(
            f"The lesson file is broken at line {error.lineno}, column {error.colno}: {error.msg.lower()}."
        ) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("This is not a lesson file. A lesson is JSON, saved as UTF-8.") from None


def write(lesson: Lesson) -> bytes:
    return json.dumps(dump(lesson), ensure_ascii=False, indent=2).encode()


def pack(lesson: Lesson) -> str:
    return (
        base64.urlsafe_b64encode(
            zlib.compress(json.dumps(dump(lesson), ensure_ascii=False, separators=(",", ":")).encode(), 9)
        )
        .decode()
        .rstrip("=")
    )


def unpack(text: str) -> Lesson:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "==="), 2 * LESSON_MEGABYTES * 2**20)
        if unpacker.eof:
            return read(content)
    except (binascii.Error, ValueError, zlib.error) as error:
        if isinstance(error, InputError):
            raise
    raise InputError(
        "The lesson in this link is cut short or damaged. Ask for the whole link, or for the lesson's file."
    )


@cache
def shipped() -> dict[str, Lesson]:
    """The shipped lessons by name, in the order of the two digits that start their files' names."""
    paths = sorted(files(__package__).joinpath("shipped").iterdir(), key=lambda path: path.name)
    return {path.name[3:-5]: read(path.read_bytes()) for path in paths if path.name.endswith(".json")}
