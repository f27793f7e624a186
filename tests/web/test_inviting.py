"""The second listener. Its "networks" are two more loopback addresses: see conftest."""

import os
import re
import socket
import time
from types import SimpleNamespace

import ifaddr
import pytest

from rulewright.campaign import seating
from rulewright.web import lan

ROOM, ELSEWHERE = "127.0.0.2", "127.0.0.3"


@pytest.fixture
def server(serve):
    try:
        socket.create_server((ROOM, 0)).close()
    except OSError:
        pytest.skip("This system has only one loopback address.")
    return serve("karil")


def listens(server, ip):
    with socket.socket() as probe:
        return probe.connect_ex((ip, server.port)) == 0


def links(gm):
    return re.findall(r'value="(http://[^"]+)"', gm.get("/invite/seats").text)


def seated_phone(server, gm):
    gm.write("/invite/open", ip=ROOM)
    gm.write("/seats/characters", holder=server.visit.find("Sesska").id)
    phone = server.stranger()
    phone.base_url = f"http://{ROOM}:{server.port}{server.prefix}"
    (link,) = links(gm)
    assert "Sesska" in phone.get(link, follow_redirects=True).text
    return phone


def test_nothing_listens_until_the_gm_opens_one_address(server):
    gm = server.gm()
    assert "not encrypted" in gm.get("/invite").text
    assert gm.write("/invite/open", ip="127.0.0.9").status_code == 422
    server.stop()
    server.start()
    assert not listens(server, ROOM)
    phone = seated_phone(server, gm)
    assert not listens(server, ELSEWHERE)
    assert phone.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert phone.write("/invite/close").status_code == 403
    assert phone.write("/dice", die="d6").status_code == 200


def test_a_restart_takes_the_phones_back_until_the_gm_closes_the_network(server):
    gm = server.gm()
    phone = seated_phone(server, gm)
    server.stop()
    server.start()
    assert "Sesska" in phone.get("/mine", follow_redirects=True).text
    assert server.process.stdout.readline().startswith(f"{ROOM}:"), "the GM is told"
    with phone.stream("GET", "/events") as stream:
        lines = stream.iter_lines()
        next(lines)
        gm.write("/invite/close")
        list(lines)
    server.stop()
    server.start()
    assert not listens(server, ROOM)


def test_after_a_day_it_takes_a_tap_but_no_new_code(server):
    gm = server.gm()
    phone = seated_phone(server, gm)
    server.stop()
    (note,) = server.folder.rglob("lan/*")
    os.utime(note, (0, time.time() - lan.REMEMBERED_SECONDS - 60))
    server.start()
    assert not listens(server, ROOM)
    gm.write("/invite/open", ip=ROOM)
    assert "Sesska" in phone.get("/mine", follow_redirects=True).text


def test_a_code_stays_still_and_a_second_tap_makes_no_second_seat(serve):
    server = serve("karil")
    gm = server.gm()
    gm.write("/seats/new", name="Sesska")
    for _ in range(2):
        gm.write("/seats/characters", holder=server.visit.find("Sesska").id)
    assert [seat.name for seat in seating.seats(server.visit)] == ["Sesska", "Sesska 2"]
    assert links(gm) == links(gm)
    assert len(set(links(gm))) == 2


def test_the_rooms_wifi_is_offered_first(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "ppp0": "8.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "169.254.3.4",
        "wlan0": "10.0.0.7",
        "six": ("fe80::1", 0, 2),
    }
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert [each.adapter for each in lan.addresses()] == ["wlan0", "eth0", "docker0", "ppp0"]
