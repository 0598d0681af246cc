"""The Python and the Plotly that a visitor's browser gets, in a few compressed packs.

They are compressed here, since not every host does that, and hold bytecode, which starts faster. Browsers
unpack gzip, which therefore serves for Python itself. Python then unpacks Zstandard, which is smaller.
"""

import gzip
import json
import subprocess
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

import irtcore

from ..live.fingerprints import fingerprint
from . import slow_example
from .parts import CannotBuild, tool

Files = Mapping[str, bytes]
HERE = Path(__file__).parent
_LIBRARY = "/lib/python3.14/"
_ENGINE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_STAND_INS = {
    "orjson.py": "fast_json.py",
    "pyreadstat.py": "labelled_files.py",
    "scipy/special.py": "special.py",
    "scipy/spatial/distance.py": "distance.py",
}
_NEVER_IMPORTED = """
    _pyrepl/* concurrent/interpreters/* email/mime/* http/cookie* http/server.py multiprocessing/* sqlite3/*
    tomllib/* unittest/* wsgiref/* xmlrpc/* zoneinfo/* logging/config.py logging/handlers.py
    email/_header_value_parser.py email/headerregistry.py _pydatetime.py _pyio.py argparse.py bdb.py cmd.py
    cProfile.py compileall.py configparser.py doctest.py filecmp.py fileinput.py ftplib.py imaplib.py
    mailbox.py modulefinder.py optparse.py pdb.py pickletools.py plistlib.py poplib.py profile.py pstats.py
    pyclbr.py pydoc.py shelve.py smtplib.py socketserver.py symtable.py tabnanny.py tarfile.py timeit.py
    trace.py wave.py zipapp.py
    */tests/* */conftest.py *.dist-info/* bin/* numpy/*_tests.* numpy/_core/_simd.* numpy/_pyinstaller/*
    numpy/f2py/* numpy/fft/* numpy/linalg/lapack_lite.* numpy/testing/* segno/cli.py charset_normalizer/cli/*
    irt_explorer/notebook/* irt_explorer/rooms/* irt_explorer/serv* irt_explorer/command.py
    irt_explorer/static/__main__.py irt_explorer/static/building.py irt_explorer/static/first_frames.py
    irt_explorer/static/licences.py irt_explorer/static/packs.py irt_explorer/static/parts.py
    irt_explorer/static/previewing.py irt_explorer/static/slow_example.py irt_explorer/static/*/*
"""
_READERS = """
    bs4/* charset_normalizer/* python_calamine/* soupsieve/* typing_extensions.* xlsxwriter/*
    xml/dom/* xml/etree/*
"""
"""Only tasks need these, so the sliders do not wait for them."""


def _among(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def _read(folder: Path, prefix: str = "") -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".so", ".json"))
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def packed(contents: Files) -> bytes:
    """One line of JSON with the names and sizes, then the files. scripts/worker.js unpacks it."""
    head = json.dumps([[name, len(content)] for name, content in contents.items()])
    return b"".join([head.encode(), b"\n", *contents.values()])


def in_node(script: str, parts: Path, work: Path) -> None:
    """Run one of scripts/, which reads and writes in `work`."""
    for each in (HERE / "scripts").glob("*.js"):
        (work / each.name).write_bytes(each.read_bytes())
    (work / "package.json").write_text('{"type": "module"}')
    command = [tool("node"), script, (parts / "pyodide/pyodide.mjs").resolve().as_uri()]
    done = subprocess.run(command, cwd=work, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise CannotBuild(f"The site's Python failed under Node.js (20 or later):\n{done.stderr[-3000:]}")


def _compiled(sources: Files, parts: Path) -> dict[str, bytes]:
    """The sources as compiled by the browser's own Python, whose bytecode differs from any other's."""
    sources = {name: content for name, content in sources.items() if not _among(name, _NEVER_IMPORTED)}
    with TemporaryDirectory() as scratch:
        work, modules = Path(scratch), {name: x for name, x in sources.items() if name.endswith(".py")}
        with zipfile.ZipFile(work / "sources.zip", "w") as archive:
            for name, source in modules.items():
                archive.writestr(name, source)
        in_node("compiling.js", parts, work)
        with zipfile.ZipFile(work / "compiled.zip") as archive:
            bytecode = {f"{name}c": archive.read(name) for name in modules}
    return bytecode | {name: content for name, content in sources.items() if name not in modules}


def _installed(contents: Files) -> dict[str, bytes]:
    return {_LIBRARY + name: content for name, content in contents.items()}


def _for_python(contents: Files, parts: Path) -> bytes:
    with TemporaryDirectory() as scratch:
        (pack := Path(scratch, "pack")).write_bytes(packed(_installed(contents)))
        in_node("compressing.js", parts, pack.parent)
        return pack.read_bytes()


def _of_others(parts: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(parts / "pyodide/python_stdlib.zip") as archive:
        sources = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    standard, wheels = _compiled(sources, parts), _compiled(_read(parts / "wheels"), parts)
    readers = {name: x for name, x in (standard | wheels).items() if _among(name, _READERS)}
    standard, wheels = (
        {name: own[name] for name in own if name not in readers} for own in (standard, wheels)
    )
    engine = {name: (parts / "pyodide" / name).read_bytes() for name in _ENGINE}
    return {
        "plotly": gzip.compress(
            (parts / "plotly.js-basic-dist-min/plotly-basic.min.js").read_bytes(), mtime=0
        ),
        "engine": gzip.compress(packed(engine | _installed(standard)), mtime=0),
        "library": _for_python(wheels, parts),
        "readers": _for_python(readers, parts),
    }


def _own(parts: Path) -> bytes:
    sources = _read(Path(irtcore.__file__).parent, "irtcore/") | _read(HERE.parent, "irt_explorer/")
    sources |= {name: (HERE / "stand_ins" / own).read_bytes() for name, own in _STAND_INS.items()}
    example = {slow_example.PLACE: slow_example.entrance_test(parts)}
    return _for_python(_compiled(sources, parts) | example, parts)


def packs(parts: Path) -> dict[str, bytes]:
    """The others' are kept beside the parts. They seldom change, so visitors seldom fetch them again."""
    scripts = [HERE / f"scripts/{name}.js" for name in ("compiling", "compressing")]
    recipe = fingerprint(*(path.read_bytes() for path in (Path(__file__), *scripts)))
    if not (kept := parts / f"packs-{recipe}.zip").exists():
        made = _of_others(parts)
        with zipfile.ZipFile(unfinished := kept.with_suffix(".part"), "w") as archive:
            for name, content in made.items():
                archive.writestr(name, content)
        unfinished.replace(kept)
    with zipfile.ZipFile(kept) as archive:
        return {name: archive.read(name) for name in archive.namelist()} | {"app": _own(parts)}
