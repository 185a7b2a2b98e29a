"""What a person does on the page, in Playwright's terms."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
DOUBLE_TAP_MS = 500


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press(scope, name):
    """Press a button by keyboard, which is never taken for half of a double tap."""
    found = button(scope, name)
    expect(found).to_be_enabled()
    settle(found.page)
    found.press("Enter")


def settle(page):
    expect(page.locator("#dock[aria-busy=true]")).to_have_count(0)


def panel(page, name):
    page.get_by_role("tab", name=name).press("Enter")
    return page.get_by_role("tabpanel")


def enter(page, line):
    page.fill("#command", line)
    page.keyboard.press("Enter")


def reaches(page, entry):
    """Wait until a wide page shows this many entries, and has nothing on its way."""
    expect(page.locator("#timeline output")).to_contain_text(f"of {entry}")
    settle(page)


class Finger:
    """Taps on a phone, and counts. Like a person, it is slow to tap one spot twice."""

    def __init__(self, page):
        self.page, self.taps, self._last = page, 0, None

    def tap(self, target, *, repeats=False):
        settle(self.page)
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if self._last and abs(x - self._last[0]) < 40 and abs(y - self._last[1]) < 40:
            self.page.wait_for_timeout(DOUBLE_TAP_MS)
        target.tap()
        self.taps += 1
        self._last = None if repeats else (x, y)
