"""The licences of all that the site carries and others have made."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from .parts import FROM_NPM

_IN_THE_ENGINE = {
    "MPL-2.0": f"Pyodide {FROM_NPM['pyodide']}, whose source is at https://github.com/pyodide/pyodide",
    "Python-2.0": "Python 3.14, in Pyodide. Copyright (c) 2001 Python Software Foundation. Its library is"
    " compiled to bytecode here, without the modules that IRT Explorer does not use",
    "MIT": "Emscripten and musl, Expat, libffi and HACL*, in Pyodide. Copyright (c) their authors",
    "BSD-2-Clause": "mpdecimal, in Pyodide. Copyright (c) Stefan Krah",
    "BSD-3-Clause": "Zstandard, in Pyodide. Copyright (c) Meta Platforms, Inc. and affiliates",
    "bzip2-1.0.6": "bzip2, in Pyodide",
    "Zlib": "zlib, in Pyodide. Copyright (c) Jean-loup Gailly and Mark Adler",
}
"""Pyodide's package names its licence but holds no text, so these come from the SPDX list."""


def _texts(parts: Path) -> Iterator[tuple[str, str]]:
    for name, title in _IN_THE_ENGINE.items():
        yield (
            title,
            json.loads((parts / f"spdx-license-list/licenses/{name}.json").read_bytes())["licenseText"],
        )
    for name in ("react", "react-dom", "plotly.js-basic-dist-min"):
        yield f"{name} {FROM_NPM[name]}", (parts / name / "LICENSE").read_text(encoding="utf-8")
    for about in sorted((parts / "wheels").glob("*.dist-info")):
        for path in sorted(about.rglob("*")):
            within = path.relative_to(about).as_posix()
            if path.is_file() and re.search("licen[cs]e|copying|authors", within, re.IGNORECASE):
                yield f"{about.stem}: {within}", path.read_text(encoding="utf-8")


def licences(parts: Path) -> str:
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in _texts(parts))
    return "\n".join(["This site carries the following work of others, under these licences.\n", *sections])
