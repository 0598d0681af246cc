"""Write the site's folder. Every file but the pages has its digest in its name, so none is ever stale."""

import gzip
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Template

from ..live.fingerprints import fingerprint
from ..shell import bundles
from ..site import SITE
from .first_frames import first_frames
from .licences import licences
from .packs import HERE, packs
from .parts import CannotBuild, fetched

_POLICY = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; object-src 'none'"
_PAGE = Template("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<base href="$$root">
<meta http-equiv="Content-Security-Policy" content="$policy">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>IRT Explorer</title>
<link rel="icon" href="$icon">
<link rel="stylesheet" href="$style">
<script type="application/json" id="site">$site</script>
$scripts
</head>
<body><div id="stage"></div><noscript>IRT Explorer needs JavaScript.</noscript></body>
</html>
""")
_RECORD = "site-contents.json"
"""What a build wrote. The next one removes that and nothing else."""


def _script(name: str) -> bytes:
    return (HERE / "scripts" / name).read_bytes()


def _contents(parts: Path, tell: Callable[[str], None]) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}

    def add(name: str, content: bytes) -> str:
        stem, suffix = name.split(".")
        contents[address := f"files/{stem}.{fingerprint(content)}.{suffix}"] = content
        return address

    tell("Compiling the Python for browsers, and analysing the largest example")
    made = packs(parts)
    scripts = {
        f"{x}.js": (parts / x / f"umd/{x}.production.min.js").read_bytes() for x in ("react", "react-dom")
    }
    scripts |= bundles.scripts()
    scripts |= {name: _script(name) for name in ("premade.js", "loading.js", "carrier.js", "start.js")}
    slots = {
        "policy": _POLICY,
        "icon": add("icon.svg", (bundles.ASSETS / "icon.svg").read_bytes()),
        "style": add("style.css", bundles.style()),
        "scripts": "\n".join(f'<script defer src="{add(*each)}"></script>' for each in scripts.items()),
    }
    site: dict[str, object] = {
        "documents": SITE.document_names,
        "worker": add("worker.js", _script("worker.js")),
        # Any host serves .bin as it is, whereas some unpack .gz or refuse .wasm.
        "packs": {name: {"address": add(f"{name}.bin", x), "size": len(x)} for name, x in made.items()},
    }
    for_offline = list(contents)

    tell("Drawing the first frames")
    site["premade"] = {
        key: add("frame.bin", gzip.compress(reply.encode(), mtime=0))
        for key, reply in first_frames(made, parts).items()
    }
    page = _PAGE.substitute(slots, site=json.dumps(site, separators=(",", ":")))
    for path in SITE.pages:
        contents[f"{path}/index.html".lstrip("/")] = page.replace(
            "$root", "./" if path == "/" else "../"
        ).encode()
    offline = json.dumps({"files": for_offline, "paths": list(SITE.pages), "page": page})
    contents["offline.js"] = _script("offline.js") + f"\nkeepOffline({offline});\n".encode()
    return contents | {"licences.txt": licences(parts).encode()}


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """The old files go last, so that a folder that is being served works throughout."""
    record = folder / _RECORD
    earlier = set(json.loads(record.read_bytes())) if record.exists() else set()
    for name, content in {_RECORD: json.dumps(sorted({*earlier, *contents})).encode(), **contents}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in earlier - contents.keys():
        (folder / name).unlink(missing_ok=True)
    record.write_text(json.dumps(sorted(contents)))


def build(folder: Path, cache: Path, tell: Callable[[str], None] = print) -> None:
    """Write the site into a folder. `cache` keeps what was fetched and compiled, for the next time."""
    if folder.exists() and not (folder / _RECORD).exists() and (folder.is_file() or any(folder.iterdir())):
        raise CannotBuild(f"{folder} holds other things than the site. Name an empty folder, or a new one.")
    tell("Fetching the parts")
    parts = fetched(cache)
    write(folder, _contents(parts, tell))
