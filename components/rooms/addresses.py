"""The address at which other people's phones can reach this server, if there is one."""

import ipaddress
import re
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from ..shell.publishing import is_local

_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|vmnet|vmware|virbr|virtual|vbox|tun|tap|wg|tailscale|vpn", re.I
)


class Listener(NamedTuple):
    """Where the server's socket is bound."""

    host: str
    port: str


def _network_addresses() -> list[str]:
    """This computer's addresses, with those of virtual machines and VPNs last."""
    import psutil  # Only a room on a laptop needs it.

    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.search(name)), ipaddress.ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in working and each.family == socket.AF_INET
    ]
    usable = (pair for pair in found if not (pair[1].is_loopback or pair[1].is_link_local))
    return [str(address) for _, address in sorted(usable, key=lambda pair: pair[0])]


class Addresses(NamedTuple):
    sites: list[str]
    """The likeliest comes first. There are none if nobody else can reach the server."""
    is_on_a_laptop: bool
    """It listens on the network, and the presenter sits at it."""
    port: str = ""
    """The port, if the server listens to this computer alone."""


def join_addresses(base: str, listener: Listener) -> Addresses:
    """The addresses at which others can join. `base` is the site's in the presenter's browser."""
    if not is_local(base):
        return Addresses([f"{base}join"], False)
    # With "::" the command takes IPv6 alone, which a classroom's network seldom has.
    if listener.host != "0.0.0.0":
        return Addresses([], False, listener.port)
    path = urlsplit(base).path
    return Addresses([f"http://{host}:{listener.port}{path}join" for host in _network_addresses()], True)
