"""The app under Pilot."""

import asyncio
import re
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from cutline.base.options import Options
from cutline.study.following import followed
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.terminal.look import Look
from tests.data import predictions

Y, P = predictions(300)
CATS = {"sample": "cats-and-lions"}


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def view(self):
        return self.app.session.view

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def counts(self):
        """TP, FP, FN and TN, as the screen shows them."""
        shown = [re.search(rf"{cell} ([\d,]+)", self.text)[1] for cell in ("TP", "FP", "FN", "TN")]
        return tuple(int(count.replace(",", "")) for count in shown)

    async def settle(self):
        quiet = 0
        while quiet < 2 and self.app.is_running and not self.app._exit:
            await self.pilot.pause(0.01)
            busy = self.app.session.busy or self.app.pacer.pending
            quiet = 0 if busy else quiet + 1

    def send(self, *keys):
        """All at once, as a slow link delivers them."""
        for key in keys:
            self.app.post_message(
                Key(_character_to_key(key) if len(key) == 1 else key, key if len(key) == 1 else key_to_character(key))
            )

    async def press(self, *keys):
        self.send(*keys)
        done = asyncio.Event()
        if self.app.call_later(done.set):
            await asyncio.wait_for(done.wait(), 20)
        await self.settle()

    async def answer(self, key, text):
        await self.press(key, *text, "enter")


@asynccontextmanager
async def opened(*sources, size=(80, 24), follow=False, **options):
    request = Request.of(sources, Options(**options))
    app = CutlineApp(followed(request) if follow else request, Look())
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
