import socket
from types import SimpleNamespace

from afflict.web.network import room_addresses


def test_a_phone_is_given_the_home_networks_address_first(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "unplugged": "192.168.9.9",
        "usb0": "169.254.3.4",
        "wlan0": "192.168.1.20",
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in cards.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    assert room_addresses("0.0.0.0") == ["192.168.1.20", "172.17.0.1"]
    assert room_addresses("172.17.0.1") == ["172.17.0.1"]
    assert room_addresses("127.0.0.1") == []
