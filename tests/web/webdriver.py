"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds, so these go through WebDriver."""

import os
import shutil
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.harness import ROOT, Running, free_port, wait_for


def find(*names):
    path = f"{os.environ['PATH']}:{ROOT}/.venv/geckodriver/bin"
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    assert found, f"{names[0]} is missing: run scripts/setup-other-browsers"
    return found


class Driver(Running):
    def __init__(self, program, folder, **settings):
        port = free_port()
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), **settings}
        super().__init__([find(program), f"--port={port}"], env, folder / "driver.log")

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/status").is_success

    def post(self, path, **body):
        answer = self.http.post(path, json=body)
        assert answer.is_success, f"{answer.text}\n{self.log()}"
        return answer.json()["value"]


class Tab:
    def __init__(self, driver, capabilities):
        self.driver = driver
        self.path = f"/session/{driver.post('/session', capabilities={'alwaysMatch': capabilities})['sessionId']}"
        self.send("window/rect", width=1100, height=900)

    def send(self, command, **body):
        return self.driver.post(f"{self.path}/{command}", **body)

    def run(self, script, *args):
        return self.send("execute/sync", script=script, args=args)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def wait_for_text(self, selector, words):
        wait_for(lambda: words in self.text(selector), 60, f"{words!r} in {selector}")

    def click(self, selector):
        """A real click, made once the element is at rest and nothing is in the way."""
        script = """const element = document.querySelector(arguments[0]);
            if (!element || document.getAnimations().length) return null;
            element.scrollIntoView({block: "nearest"});
            const {x, y, width, height} = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? element : null"""
        (element,) = wait_for(lambda: self.run(script, selector), 60, selector).values()
        self.send(f"element/{element}/click")

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.send("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@contextmanager
def open_tab(browser, folder):
    with ExitStack() as stack:
        if browser == "firefox":
            driver = Driver("geckodriver", folder)
            capabilities = {"moz:firefoxOptions": {"binary": find("firefox-esr", "firefox"), "args": ["-headless"]}}
        else:
            # WebKit has no headless mode. Xvfb picks a free display and prints its number.
            screen = Running([find("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"], None, folder / "x.log")
            stack.enter_context(screen)
            display = wait_for(lambda: next(filter(str.isdigit, screen.log().splitlines()), None))
            driver, capabilities = Driver("WebKitWebDriver", folder, DISPLAY=f":{display}"), {}
        tab = Tab(stack.enter_context(driver), capabilities)
        stack.callback(driver.http.delete, tab.path)
        yield tab
