"""The licences of all that the site carries and others have made."""

import json
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .parts import FROM_NPM


class _Works(NamedTuple):
    """Works that come without the text of their licence, which is then taken from the SPDX list."""

    licence: str
    title: str
    holder: str = ""


_WITHOUT_TEXTS = [
    _Works(
        "MPL-2.0",
        f"Pyodide {FROM_NPM['pyodide']} and its library hiwire, whose sources are at"
        " https://github.com/pyodide/pyodide and https://github.com/pyodide/hiwire",
    ),
    _Works(
        "Python-2.0",
        "Python 3.14, in Pyodide. Copyright (c) 2001 Python Software Foundation. Its library is"
        " compiled to bytecode here, without the modules that IRT Explorer does not use. The notices of the"
        " smaller works that Python includes are at https://docs.python.org/3.14/license.html",
    ),
    _Works(
        "MIT",
        "Emscripten, musl, MiniLZ4, Expat, libffi, HACL*, mimalloc, stackframe and error-stack-parser, in"
        " Pyodide",
        "the authors of each of these works",
    ),
    _Works(
        "Apache-2.0",
        "LLVM's libc++, libc++abi, libunwind and compiler-rt, in Pyodide, with the LLVM exception",
    ),
    _Works("BSD-2-Clause", "mpdecimal, in Pyodide", "Stefan Krah"),
    _Works("BSD-3-Clause", "Zstandard with xxHash, in Pyodide", "Meta Platforms, Inc. and affiliates"),
    _Works("bzip2-1.0.6", "bzip2, in Pyodide"),
    _Works("Zlib", "zlib, in Pyodide. Copyright (c) Jean-loup Gailly and Mark Adler"),
    _Works("Unicode-3.0", "The Unicode Character Database, in Pyodide"),
    _Works("blessing", "SQLite, in Pyodide. It is in the public domain, as is XZ Utils' liblzma there"),
    _Works("MIT", "A part of Modernizr, in react-dom", "the authors of Modernizr"),
    _Works("MIT", "Rust's standard library, in python-calamine", "The Rust Project Contributors"),
]
"""Pyodide's are those that its `sys.builtin_module_names`, its `sysconfig` and the symbols of its files show.
Look again at each new version."""
_IS_LICENCE = re.compile("licen[cs]e|copying|authors", re.IGNORECASE)
_BLANK_NOTICE = re.compile(r"<year> <[a-z ]+>")
_BESIDE_THE_POINT = re.compile(
    # A form for authors to fill in, which is no part of the terms.
    r" *APPENDIX: How to apply the Apache License.*?limitations under the License\."
    # OpenBLAS and GCC's runtime, which NumPy's wheel for browsers does not hold.
    r"|This binary distribution of NumPy also bundles.*",
    re.DOTALL,
)


def _listed(parts: Path, licence: str, holder: str) -> str:
    text = json.loads((parts / f"spdx-license-list/licenses/{licence}.json").read_bytes())["licenseText"]
    return _BLANK_NOTICE.sub(lambda _: holder, text)


def _of_package(parts: Path, path: Path) -> tuple[str, str]:
    """The title and the licence of an npm archive. Some only name their licence and author."""
    with tarfile.open(path) as archive:
        files = {
            each.name.removeprefix("package/"): content.read()
            for each in archive
            if each.name.count("/") == 1 and (content := archive.extractfile(each))
        }
    about = json.loads(files["package.json"])
    title = f"{about['name']} {about['version']}, in Plotly"
    if texts := [content.decode() for name, content in files.items() if _IS_LICENCE.match(name)]:
        return title, "\n".join(texts)
    author = about["author"]
    return title, _listed(parts, about["license"], author if isinstance(author, str) else author["name"])


def _compiled_in(bill: Path) -> str:
    """What a wheel's bill of materials lists, such as Rust crates, whose licences the wheel lacks."""
    lines = (
        f"{x['name']} {x['version']}, by {x.get('author', 'its authors')}: {x['licenses'][0]['expression']}"
        for x in json.loads(bill.read_bytes())["components"]
        if x["scope"] == "required"
    )
    return "\n".join(["Each of these may be used under licences whose texts are above.\n", *lines])


def _texts(parts: Path) -> Iterator[tuple[str, str]]:
    for works in _WITHOUT_TEXTS:
        yield works.title, _listed(parts, works.licence, works.holder)
    for name in ("react", "react-dom", "plotly.js-basic-dist-min"):
        yield f"{name} {FROM_NPM[name]}", (parts / name / "LICENSE").read_text(encoding="utf-8")
    for path in sorted((parts / "in-plotly").glob("*.tgz")):
        yield _of_package(parts, path)
    for about in sorted((parts / "wheels").glob("*.dist-info")):
        for path in sorted(about.rglob("*")):
            within = path.relative_to(about).as_posix()
            if path.is_file() and _IS_LICENCE.search(within):
                yield f"{about.stem}: {within}", path.read_text(encoding="utf-8")
        for bill in sorted(about.glob("sboms/*.cyclonedx.json")):
            yield f"{about.stem}: the libraries that are compiled into it", _compiled_in(bill)


def licences(parts: Path) -> str:
    texts = ((title, _BESIDE_THE_POINT.sub("", text).rstrip("-\n ").strip()) for title, text in _texts(parts))
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}\n" for title, text in texts)
    return "\n".join(["This site carries the following work of others, under these licences.\n", *sections])
