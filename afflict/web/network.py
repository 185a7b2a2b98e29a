"""Where the server listens, and how a phone in the room can find it."""

import socket
from ipaddress import ip_address

import psutil

from afflict.events.errors import AfflictError


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise AfflictError(
            f"cannot listen on {host} port {port}: {cause}; choose another --host or --port"
        ) from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def room_addresses(address: str) -> list[str]:
    """The addresses by which other machines reach a server that listens on this one.

    A phone seldom knows a computer by its name. Home networks' addresses come first.
    """
    if not ip_address(address).is_unspecified:
        return [] if ip_address(address).is_loopback else [address]
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    working = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = (
        ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in working and each.family == family
    )
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda each: not each.startswith("192.168."))
