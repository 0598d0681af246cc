"""Choose where rooms are kept. Nothing is opened before the first room is asked for."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from dash import BaseSharedStorage, LocalSharedStorage, RedisSharedStorage

from .codes import digest
from .limits import TryLater
from .own_storage import OwnStorage

Storage = BaseSharedStorage | OwnStorage
KEPT_ENTRIES = 8000
"""How many entries a topic keeps. Dash's own choice of a storage would keep 32, so it is made here."""
VARIABLE = "DASH_SHARED_STORAGE"


class _Embedded(LocalSharedStorage):
    """Dash's embedded storage, which workers start in turn.

    One that found another's socket before it listens would take it for a dead one's, and each would then have
    rooms of its own. After a restart all are asked at the same instant.
    """

    _has_started = False

    def start(self) -> None:
        if sys.platform != "win32" and not self._has_started:
            import fcntl

            with Path(__file__).open("rb") as any_file_of_them_all:
                fcntl.flock(any_file_of_them_all, fcntl.LOCK_EX)
                super().start()
            self._has_started = True


def chosen_storage(*, is_alone: bool = False) -> Storage | None:
    """The rooms' storage, or None for no rooms. A process `is_alone` if it is the whole server."""
    setting = os.environ.get(VARIABLE, "").strip()
    address = urlsplit(setting)
    if address.scheme in ("redis", "rediss"):
        options = dict(parse_qsl(address.query))
        prefix = options.pop("key_prefix", "irt-explorer")
        url = address._replace(query=urlencode(options)).geturl()
        return RedisSharedStorage(url, key_prefix=prefix, buffer_size=KEPT_ENTRIES)
    if setting.lower() == "none":
        return None
    if setting.lower() not in ("", "local"):
        sys.exit(f"{VARIABLE} must be local, none, or a redis:// or rediss:// address.")
    # Windows has no server that forks workers, and may have reserved the port that Dash would take there.
    if is_alone or sys.platform == "win32":
        return OwnStorage()
    # A server's workers have these in common. Another server has another port among its arguments.
    server = digest(str(Path.cwd()), os.path.expanduser("~"), os.environ.get("PORT", ""), *sys.argv)  # noqa: PTH111
    return _Embedded(server[:16], buffer_size=KEPT_ENTRIES)


@contextmanager
def reaching() -> Iterator[None]:
    """Turn any error of a call to the storage into TryLater. Each kind of storage has its own errors."""
    try:
        yield
    except Exception as error:
        raise TryLater from error
