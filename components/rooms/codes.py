"""A presenter's secret, and the room's code, which is worked out from it.

So the server need remember nothing to know whose a code is: after a restart, only she can open it again.
"""

import hashlib
import re
import secrets
import time

from .limits import LIFE_SECONDS

LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
"""None of them is easily taken for another."""
LENGTH = 10
"""With 50 rooms open, 10,000 guesses a second for a day find one with a chance of 1 in 13,000.

So wrong codes have no limit. A class shares one network address, and one guesser would lock it out.
"""
SECRET = r"^[0-9]{1,12}\.[0-9a-f]{32}$"
_ROUNDS = 100_000
"""Everybody in the room knows the code, so trying secrets until one gives it must be slow."""
_CLOCKS_DIFFER = 600


def new_secret() -> str:
    return f"{int(time.time())}.{secrets.token_hex(16)}"


def expiry_of(secret: str) -> int:
    return int(secret.partition(".")[0]) + LIFE_SECONDS


def has_passed(expiry: int) -> bool:
    """Whether an expiry has passed, or lies so far ahead that it was made up."""
    return not 0 < expiry - time.time() < LIFE_SECONDS + _CLOCKS_DIFFER


def code_of(secret: str) -> str:
    number = int.from_bytes(hashlib.pbkdf2_hmac("sha256", secret.encode(), b"irt-explorer room", _ROUNDS))
    return "".join(LETTERS[number // len(LETTERS) ** place % len(LETTERS)] for place in range(LENGTH))


def digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def as_code(typed: str) -> str:
    """The code in a text, whatever its case, spaces and dashes, or nothing if it cannot be one."""
    code = re.sub(r"\W", "", typed.rpartition("#")[2]).upper()
    return code if len(code) == LENGTH and set(code) <= set(LETTERS) else ""


def spelled(code: str) -> str:
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"
