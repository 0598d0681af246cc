"""Short names that change with some contents, so that what is kept under one is never outdated."""

import hashlib
from pathlib import Path


def fingerprint(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:10]


def fingerprint_of_code(*folders: Path) -> str:
    return fingerprint(*(path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))))
