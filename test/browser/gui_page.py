"""The page as a person uses it."""

from urllib.parse import urlsplit

from gui_rig import PATIENCE
from playwright.sync_api import expect

DESK = {"viewport": {"width": 1366, "height": 768}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


class Page:
    def __init__(self, browser, url, **device):
        self.tab = tab = browser.new_context(**(device or DESK)).new_page()
        self.problems, self.commands, self._server = [], [], urlsplit(url).netloc
        tab.set_default_timeout(1000 * PATIENCE)
        tab.on("pageerror", self.problems.append)
        tab.on("console", lambda m: "Security Policy" in m.text and self.problems.append(m.text))
        tab.on("request", self._note)
        tab.goto(url)
        self.status, self.alert = tab.get_by_role("status"), tab.get_by_role("alert")
        self.objects, self.names = tab.locator("#objects button"), tab.locator("#names button")
        self.history = tab.locator("#history li")

    def _note(self, request):
        if urlsplit(request.url).netloc != self._server:
            self.problems.append(request.url)
        if request.method == "POST":
            self.commands.append(request.post_data_json)

    def button(self, name):
        return self.tab.get_by_role("button", name=name, exact=True)

    def ready(self, objects):
        expect(self.objects).to_have_count(objects)
        expect(self.status).to_have_text("Ready")

    def point(self, pixel):
        """Where on the screen a pixel of the 640-wide camera is."""
        box = self.tab.locator("#camera").bounding_box()
        return [
            box[axis] + (at + 0.5) * box["width"] / 640
            for axis, at in zip("xy", pixel, strict=True)
        ]

    def click(self, pixel):
        self.tab.mouse.click(*self.point(pixel))

    def outcomes(self, count):
        """The history, oldest first, once it has this many entries."""
        expect(self.history).to_have_count(count)
        return [" ".join(text.split()) for text in self.history.all_inner_texts()][::-1]

    def mode(self, name):
        self.tab.get_by_role("radio", name=name).check()

    def teach(self, name, height=""):
        self.tab.get_by_label("Name", exact=True).fill(name)
        self.tab.get_by_label("Height").fill(height)
        self.button("Learn it").click()
