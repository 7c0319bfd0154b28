"""Drives one headless Chromium through a pipe, with the input of a real mouse, keyboard and fingers."""

import fcntl
import json
import os
import pathlib

FLAGS = """--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync
    --disable-smooth-scrolling"""


class Browser:
    def __init__(self):
        commands, self.commands = os.pipe()
        answers, their_answers = os.pipe()
        theirs = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 5) for fd in (commands, their_answers)]
        flags = FLAGS.split() + (["--no-sandbox"] if os.getuid() == 0 else [])
        self.pid = os.posix_spawnp(
            "chromium",
            ["chromium", *flags, f"--user-data-dir={os.getcwd()}/profile"],
            {**os.environ, "HOME": os.getcwd()},
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 1, "browser.log", os.O_WRONLY | os.O_CREAT, 0o644),
                (os.POSIX_SPAWN_DUP2, 1, 2),
                (os.POSIX_SPAWN_DUP2, theirs[0], 3),
                (os.POSIX_SPAWN_DUP2, theirs[1], 4),
            ],
        )
        for fd in (commands, their_answers, *theirs):
            os.close(fd)
        self.answers, self.unread, self.calls, self.session, self.errors = answers, b"", 0, {}, []
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = {"sessionId": self.call("Target.attachToTarget", flatten=True, **target)["sessionId"]}
        self.call("Runtime.enable")
        self.call("Page.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.commands)  # which ends it
        os.waitpid(self.pid, 0)

    def receive(self):
        while b"\0" not in self.unread:
            if not (more := os.read(self.answers, 1 << 20)):
                raise RuntimeError("the browser has ended: see browser.log")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.events.append(message.get("method"))
        if message.get("method") == "Runtime.exceptionThrown":
            self.errors.append(message["params"]["exceptionDetails"]["exception"]["description"])
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def value(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result']['description']}\n{self.errors}")
        return answer["result"].get("value")

    def settle(self):
        self.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, path, width=1280, height=800, phone=False, dark=False):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=2 if phone else 1,
            mobile=phone,
        )
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone, maxTouchPoints=5)
        self.call(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}],
        )
        self.events.clear()
        self.call("Page.navigate", url=pathlib.Path(path).resolve().as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.settle()

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def middle(self, selector):
        """Scrolls to an element, and returns its middle."""
        found = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{found}.scrollIntoView({{block: 'nearest'}})")
        self.settle()
        return self.value(f"""{{
            const box = {found}.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")

    def mouse(self, kind, point, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=point[0], y=point[1], **more)
        self.settle()

    def click(self, where):
        point = self.middle(where) if isinstance(where, str) else where
        self.mouse("Pressed", point, button="left", clickCount=1)
        self.mouse("Released", point, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            code = {"Tab": 9, "Enter": 13}.get(key, 0)
            for kind in "keyDown", "keyUp":
                self.call(
                    "Input.dispatchKeyEvent",
                    type=kind,
                    key=key,
                    windowsVirtualKeyCode=code,
                    text="\r" if key == "Enter" and kind == "keyDown" else "",
                )
        self.settle()

    def touch(self, *paths):
        """Each path is a finger's first and last point."""
        steps = 6 if any(start != end for start, end in paths) else 0
        for step in range(steps + 1):
            share = step / max(steps, 1)
            points = [
                {"id": k, "x": a[0] + share * (b[0] - a[0]), "y": a[1] + share * (b[1] - a[1])}
                for k, (a, b) in enumerate(paths)
            ]
            self.call("Input.dispatchTouchEvent", type="touchMove" if step else "touchStart", touchPoints=points)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()
