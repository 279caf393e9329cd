"""This machine's addresses, read from its own list of interfaces: nothing is sent anywhere."""

import ipaddress
import re
import socket

import psutil

_VIRTUAL = re.compile("br-|bridge|docker|lxc|tailscale|tap|tun|utun|vbox|veth|vir|vm|wg", re.IGNORECASE)


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def local_addresses() -> list[str]:
    """Where other devices may reach this one. Wi-Fi and cable come before containers and VPNs."""
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(name)), each.address.startswith("169.254."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [address for *_, address in sorted(found) if not is_loopback(address)]
