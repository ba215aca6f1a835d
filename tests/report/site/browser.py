"""Chromium and Firefox, as Debian ships them, driven through WebDriver BiDi."""

import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager

PROGRAMS = {"chromium": "chromedriver", "firefox": "firefox-esr"}
CHROMIUM = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
PATIENCE = 90  # seconds
# WebDriver's codes for the keys that are no characters.
KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Escape": "\ue00c",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
}


def eventually(find):
    """The first true value that `find` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


@contextmanager
def launch(name, folder, connect):
    """A headless browser, with its profile and its log in the folder."""
    options = {
        "chromium": ["--port=0"],
        "firefox": ["--headless", "--offline", "--profile", folder, "--remote-debugging-port=0"],
    }[name]
    log, listening = folder / "log", r"(?:successfully on port |listening on ws://127.0.0.1:)(\d+)"
    with log.open("w") as output:
        process = subprocess.Popen([PROGRAMS[name], *options], stdout=output, stderr=output)
    try:
        port = eventually(lambda: re.search(listening, log.read_text()))[1]
        address = f"ws://127.0.0.1:{port}/session"
        with connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
            browser = Browser(name, socket)
            wanted = {"webSocketUrl": True, "goog:chromeOptions": {"args": CHROMIUM}}
            browser.send("session.new", capabilities={"alwaysMatch": wanted})
            browser.send("session.subscribe", events=["log", "network.beforeRequestSent"])
            try:
                yield browser
            finally:
                browser.send("session.end")
    finally:
        process.terminate()
        process.wait()


class Browser:
    """`faults` has what pages have logged, and each request for something that is no file."""

    def __init__(self, name, socket):
        self.name, self.socket, self.ids, self.faults = name, socket, itertools.count(1), []

    def send(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE))).get("id") != id:
            event = message["params"]
            if "text" in event:
                self.faults.append(event["text"])
            elif not event["request"]["url"].startswith(("file:", "data:")):
                self.faults.append(event["request"]["url"])
        assert message["type"] == "success", message
        return message["result"]


class Tab:
    """Every action returns when the page has been drawn again."""

    def __init__(self, browser, width, height):
        self.browser = browser
        self.context = browser.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def send(self, method, **params):
        return self.browser.send(method, context=self.context, **params)

    def goto(self, file, anchor=""):
        self.send("browsingContext.navigate", url=file.as_uri() + anchor, wait="complete")
        self.settle()

    def back(self, name):
        self.send("browsingContext.traverseHistory", delta=-1)
        self.arrive(name)

    def arrive(self, name):
        """Wait until the page of this name has been loaded."""

        def is_there():
            tree = self.browser.send("browsingContext.getTree", root=self.context)
            return name in tree["contexts"][0]["url"]

        eventually(is_there)
        eventually(lambda: self.evaluate("document.readyState") == "complete")
        self.settle()

    def evaluate(self, expression):
        """The value of JavaScript, which may be a promise, by way of JSON."""
        found = self.browser.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert found["type"] == "success", found["exceptionDetails"]["text"]
        return json.loads(found["result"]["value"])

    def each(self, selector, expression="e.textContent"):
        """The value of JavaScript for each element `e` that matches."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map((e) => {expression})")

    def visible(self, selector, expression="e.textContent"):
        pairs = self.each(selector, f"[e.checkVisibility(), {expression}]")
        return [value for shown, value in pairs if shown]

    def boxes(self, selector):
        return self.visible(selector, "e.getBoundingClientRect()")

    def settle(self):
        """Wait for the fonts, and then until the page has stood still for a few frames."""
        self.evaluate("""document.fonts.ready.then(async () => {
            for (let still = 0, y = scrollY; still < 3; y = scrollY) {
                await new Promise(requestAnimationFrame);
                still = scrollY === y ? still + 1 : 0;
            }
        })""")

    def centre(self, selector):
        """The middle of the first such element, which is scrolled to if it is out of view."""
        return self.evaluate(f"""(() => {{
            const element = document.querySelector({json.dumps(selector)});
            const middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];
            if (!document.elementFromPoint(...middle(element.getBoundingClientRect())))
                element.scrollIntoView({{block: "center", inline: "center"}});
            return middle(element.getBoundingClientRect());
        }})()""")

    def press(self, key, leaves_for=None):
        strokes = [{"type": type, "value": KEYS.get(key, key)} for type in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keys", "actions": strokes}, leaves_for)

    def drag(self, start, by, pointer="mouse", leaves_for=None):
        """Press at a point, move by a vector, rest, and let go. The pointer may be "touch"."""
        moves = [
            {"type": "pointerMove", "x": start[0] + by[0] * k / 4, "y": start[1] + by[1] * k / 4}
            for k in range(5)
        ]
        path = [*moves[1:], {"type": "pause", "duration": 150}] if any(by) else []
        down, up = ({"type": type, "button": 0} for type in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        self._perform(source | {"actions": [moves[0], down, *path, up]}, leaves_for)

    def click(self, selector, pointer="mouse", leaves_for=None):
        self.drag(self.centre(selector), (0, 0), pointer, leaves_for)

    def _perform(self, source, leaves_for):
        self.send("input.performActions", actions=[source])
        if leaves_for:
            self.arrive(leaves_for)
        else:
            self.settle()
