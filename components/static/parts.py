"""Fetch what others have made, through npm and pip, at fixed versions."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..live.fingerprints import fingerprint

FROM_NPM = {
    "pyodide": "314.0.8",
    "react": "18.3.1",
    "react-dom": "18.3.1",
    "plotly.js-basic-dist-min": "4.2.0",
    "spdx-license-list": "6.12.0",
}
IN_PLOTLY = {
    "@plotly/d3": "3.8.2",
    "base64-arraybuffer": "1.0.2",
    "culori": "4.0.2",
    "d3-format": "1.4.5",
    "d3-time": "1.1.0",
    "d3-time-format": "2.3.0",
    "events": "3.3.0",
    "fast-isnumeric": "1.1.4",
    "gl-mat4": "1.2.0",
    "has-hover": "1.0.1",
    "has-passive-events": "1.0.0",
    "is-browser": "2.1.0",
    "is-mobile": "5.0.0",
    "is-string-blank": "1.0.1",
    "maplibre-gl": "6.11.2",
    "mouse-event-offset": "3.0.2",
    "native-promise-only": "0.8.1",
    "object-assign": "4.1.1",
    "parse-svg-path": "0.2.0",
    "point-in-polygon": "1.1.0",
    "polybooljs": "1.2.2",
    "world-calendars": "1.0.4",
}
"""What Plotly's script has bundled without the licences. They are fetched for those alone."""
FROM_PIP = {
    "beautifulsoup4": "4.15.0",
    "charset-normalizer": "3.5.3",
    "msgspec": "0.23.0",
    "numpy": "2.6.0",
    "python-calamine": "0.12.0",
    "segno": "1.6.6",
    "soupsieve": "4.1.6",
    "typing-extensions": "4.16.0",
    "xlsxwriter": "3.3.8",
}
_FOR_PYODIDE = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary=:all:"]
# pip would otherwise hold the Python that runs it against what the wheels ask for.
_FOR_PYODIDE += ["--ignore-requires-python"]


class CannotBuild(Exception):
    """The message says why, to whoever asked for the site."""


class CannotFetch(CannotBuild):
    """A tool or a package is not to be had here."""


def tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise CannotFetch(
            f"Making the site needs {name}, which was not found. Install Node.js 20 or later, which has it."
        )
    return path


def _fetch(program: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CannotFetch(f"{program} could not fetch the site's parts. It said:\n{done.stderr[-1500:]}")


def fetched(cache: Path) -> Path:
    """A folder with one for each npm package, `wheels` for pip's, and `in-plotly`. It is fetched once."""
    folder = cache / f"parts-{fingerprint(repr([FROM_NPM, IN_PLOTLY, FROM_PIP]).encode())}"
    if folder.exists():
        return folder
    npm = tool("npm")
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache) as scratch:
        (work := Path(scratch, "parts")).mkdir()
        install = [npm, "install", "--prefix", ".", "--no-save", "--no-package-lock", "--ignore-scripts"]
        _fetch("npm", [*install, *(f"{name}@{version}" for name, version in FROM_NPM.items())], work)
        for name in FROM_NPM:
            (work / "node_modules" / name).rename(work / name)
        shutil.rmtree(work / "node_modules")
        (archives := work / "in-plotly").mkdir()
        _fetch("npm", [npm, "pack", *(f"{name}@{version}" for name, version in IN_PLOTLY.items())], archives)
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", "wheels"]
        _fetch("pip", [*pip, *_FOR_PYODIDE, *(f"{name}=={own}" for name, own in FROM_PIP.items())], work)
        work.rename(folder)
    return folder
