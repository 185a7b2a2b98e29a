"""Firefox, driven by WebDriver BiDi, which is built into it."""

import itertools
import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

ENTER = "\ue007"
_PATIENCE_S = 60
# With no name lookups, it can reach nothing but the addresses that a test gives it.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.faults = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(_PATIENCE_S))).get("id") != number:
            if reply["params"].get("type") == "javascript":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, link, width, height):
        size = {"width": width, "height": height}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)
        self._call("browsingContext.navigate", context=self._context, url=link, wait="complete")

    def wait_for(self, expression):
        """The value of some JavaScript, once it is true."""
        deadline = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline:
            reply = self._call(
                "script.evaluate",
                expression=f"JSON.stringify(({expression}) ?? null)",
                target={"context": self._context},
                awaitPromise=False,
            )
            if value := json.loads(reply["result"]["value"]):
                return value
            time.sleep(0.05)
        raise AssertionError(f"never true: {expression}; faults: {self.faults}")

    def shows(self, selector, text):
        self.wait_for(f"document.querySelector({selector!r})?.textContent.includes({text!r})")

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def click(self, selector, times=1):
        self.wait_for("!document.querySelector('#dock[aria-busy=true]')")
        box = self.wait_for(f"document.querySelector({selector!r})?.getBoundingClientRect()")
        middle = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        again = [{"type": "pause", "duration": 120}, *press] * (times - 1)
        self._perform("pointer", [{"type": "pointerMove", **middle}, *press, *again])

    def type(self, text):
        keys = ({"type": step, "value": key} for key in text for step in ("keyDown", "keyUp"))
        self._perform("key", list(keys))


@contextmanager
def running(program, profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        [*command, "--remote-debugging-port", "0"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
