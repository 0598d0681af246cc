"""A lesson, and its two stored forms: a JSON file, and the same packed into a link."""

import base64
import binascii
import json
import zlib
from dataclasses import asdict, dataclass, fields
from functools import cache
from importlib.resources import files

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.documents import Stored
from ...live.fields import LONGEST_LINK
from ..catalog import SCENE_PAGES

FORMAT, VERSION = "irt-explorer-lesson", 1
MOST_STEPS = 60
LONGEST_TEXT = 1000
LESSON_MEGABYTES = 1


@dataclass(frozen=True)
class Question:
    prompt: str
    fact: str
    """The name of one of the frame's facts. irtcore gives its value each time, so no answer is stored."""
    change: str = ""
    """Settings, as in a link, whose effect is to be predicted."""
    hint: str = ""
    explanation: str = ""


@dataclass(frozen=True)
class Step:
    scene: str
    """A page and its query, such as /item?model=3pl&c=0.25."""
    caption: str = ""
    question: Question | None = None


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    summary: str = ""
    steps: tuple[Step, ...] = ()


def dump(lesson: Lesson) -> Stored:
    content = asdict(
        lesson,
        dict_factory=lambda pairs: {
            key: value for key, value in pairs if value or key in ("steps", "prompt")
        },
    )
    return {"format": FORMAT, "version": VERSION, **content}


def _texts(
    kind: type, given: object, where: str, *, needed: tuple[str, ...] = (), nested: str = ""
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
        if name != nested and not (
            isinstance(given[name], str)
            and len(given[name]) <= longest
            and given[name].encode(errors="replace").decode() == given[name]
        ):
            raise InputError(f"{where}: “{name}” should be a text of at most {longest:,} characters.")
    return {name: value for name, value in given.items() if name != nested}


def _step(given: Stored, where: str) -> Step:
    texts = _texts(Step, given, where, needed=("scene",), nested="question")
    if (path := texts["scene"].partition("?")[0]) not in SCENE_PAGES:
        raise InputError(
            f"{where} is on the page {quoted(path)}. A scene starts with one of {', '.join(SCENE_PAGES)}."
        )
    asked = given.get("question")
    question = (
        None
        if asked is None
        else Question(**_texts(Question, asked, f"{where}'s question", needed=("prompt", "fact")))
    )
    return Step(**texts, question=question)


def load(given: object) -> Lesson:
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise InputError(f'This is not a lesson file: it has no "format": "{FORMAT}".')
    if given.get("version") != VERSION:
        raise InputError(
            f"This lesson has the version {quoted(str(given.get('version')))}, and this IRT Explorer"
            f" reads version {VERSION}."
        )
    content = {name: value for name, value in given.items() if name not in ("format", "version")}
    texts = _texts(Lesson, content, "The lesson", needed=("steps",), nested="steps")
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
    """By name. The number that starts a file's name sets the order."""
    paths = sorted(files(__package__).joinpath("shipped").iterdir(), key=lambda path: path.name)
    return {path.name[2:-5]: read(path.read_bytes()) for path in paths if path.name.endswith(".json")}
