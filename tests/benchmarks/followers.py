"""300 followers of a presenter who goes through a lesson for a minute"""

import asyncio
import gzip
import json
import math
import random
import time
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

import numpy as np
import psutil

from tests.rooms.people import FIRST_QUESTION, Presenter, over_http, props_in
from tests.servers import gunicorn, serving

from .measuring import report, resident_megabytes, watching

FOLLOWERS, SCENES, SECONDS_EACH = 300, 20, 3
_HEAD = (
    "POST {} HTTP/1.1\r\nHost: {}\r\nConnection: keep-alive\r\nContent-Length: {}\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36\r\n"
    "Content-Type: application/json\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate\r\n"
    "Accept-Language: en-GB,en;q=0.9\r\n\r\n"
)


@lru_cache(256)
def parsed(body):
    """Each phone has a processor of its own for this, so here it is done once for all."""
    return json.loads(gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body)


class Connection(asyncio.Protocol):
    """A lean HTTP client: a library's would take more of the two cores than the server does."""

    def connection_made(self, transport):
        self.transport, self.reply = transport, None

    def send(self, request):
        self.received, self.reply = b"", asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.reply

    def data_received(self, data):
        self.received += data
        head, has_ended, body = self.received.partition(b"\r\n\r\n")
        if has_ended and len(body) >= int(head.lower().partition(b"content-length: ")[2].split()[0]):
            if self.reply.cancelled() or b"connection: close" in head.lower():
                self.transport.close()
            if not self.reply.cancelled():
                self.reply.set_result((int(head[9:12]), body))

    def connection_lost(self, _):
        if self.reply and not self.reply.done():
            self.reply.set_exception(ConnectionError())


class Phone:
    """Does what assets/room-following.js does: asks for news, has each new scene drawn, and predicts."""

    def __init__(self, url, code, number):
        self.url, self.address, self.chance, self.connection = url, urlsplit(url), random.Random(number), None
        self.message = {"do": "follow", "code": code, "browser": f"phone-{number:03}", "predictions": {}}
        self.scene, self.drawn, self.errors, self.predicts_at = None, {}, 0, math.inf

    async def exchange(self, request):
        """Like a browser, it uses an open connection, and a new one if the server has just closed that."""
        if self.connection and not self.connection.transport.is_closing():
            with suppress(ConnectionError):
                return await self.connection.send(request)
        loop = asyncio.get_running_loop()
        _, self.connection = await loop.create_connection(
            Connection, self.address.hostname, self.address.port
        )
        return await self.connection.send(request)

    async def post(self, route, message):
        body = json.dumps(message).encode()
        status, reply = await self.exchange(
            _HEAD.format(route, self.address.netloc, len(body)).encode() + body
        )
        if status != 200:
            raise ConnectionError(status)
        return parsed(reply)

    async def ask(self):
        is_due = time.perf_counter() > self.predicts_at
        news = await self.post("/_room", self.message | {"predicts": self.prediction if is_due else None})
        if not news:
            return
        self.message |= {"epoch": news["epoch"], "seen": news["seen"]}
        self.message["predictions"] |= news["taken"] or {}
        self.pause, self.predicts_at = news["pause"], math.inf
        if news["scene"] == self.scene:
            return
        self.scene = scene = news["scene"]
        more = {"tally": scene["tally"], "base": f"{self.url}/", "documents": {}, "followed": True}
        shown = await self.post("/_show", scene["place"] | more)
        self.errors += bool(shown["notice"]) or not shown["frame"]
        self.drawn[int(news["seen"].rpartition(".")[2])] = time.perf_counter()
        if question := next(props_in(news["strip"], "data-question"), None):
            options = list(props_in(news["strip"], "data-text")) or [f"{self.chance.random():.2f}"]
            self.prediction = [question, self.chance.choice(options)]
            self.predicts_at = time.perf_counter() + self.chance.uniform(0, 1)

    async def follow(self):
        self.pause = 1
        await asyncio.sleep(self.chance.uniform(0, 3))
        while True:
            start = time.perf_counter()
            try:
                async with asyncio.timeout(10):
                    await self.ask()
            except OSError:
                self.errors, self.connection = self.errors + 1, None
            await asyncio.sleep(start + self.pause - time.perf_counter())


def present(presenter):
    """She turns or moves a slider, and calls every second. Gives when she pressed, by the room's version."""
    pressed = {}
    for k in range(SCENES):
        start = time.perf_counter()
        # These twenty moves end on the lesson's last step.
        if presenter.view["asking"] or k % 4 == 1:
            presenter.turn()
        else:
            presenter.set(theta=f"{0.07 * k - 2:.2f}")
        pressed[int(presenter.lead()["seen"].split(".")[1])] = start
        for second in range(1, SECONDS_EACH + 1):
            time.sleep(max(0, start + second - time.perf_counter()))
            presenter.tell(presenter.message(view=None))
    return pressed


def processor_seconds(pid):
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])


async def load(label, server):
    presenter = Presenter(over_http(server.url)).open(FIRST_QUESTION)
    phones = [Phone(server.url, presenter.code, number) for number in range(FOLLOWERS)]
    following = [asyncio.create_task(phone.follow()) for phone in phones]
    await asyncio.sleep(5)
    before = np.array([processor_seconds(server.process.pid), time.process_time()])
    with watching(lambda: resident_megabytes(server.process.pid), 1) as memory:
        pressed = await asyncio.to_thread(present, presenter)
    cores = ([processor_seconds(server.process.pid), time.process_time()] - before) / (SCENES * SECONDS_EACH)
    for task in following:
        task.cancel()
    # A scene that a follower never got counts as late.
    delays = np.array(
        [phone.drawn.get(k, math.inf) - start for phone in phones for k, start in pressed.items()]
    )
    confirmed = Counter(question for phone in phones for question in phone.message["predictions"])
    polls = json.loads(presenter.lead()["kept"])["polls"]
    lost = sum(abs(count - len(polls[question]["predictions"])) for question, count in confirmed.items())
    errors, in_time = sum(phone.errors for phone in phones) + lost, (delays <= 1).mean()
    early, late = max(memory[10:20]), max(memory[-10:])
    text = (
        f"{in_time:.1%} of {len(delays):,} scenes within 1 s (95% within"
        f" {np.percentile(delays, 95, method='higher'):.2f} s); {confirmed.total():,} predictions;"
        f" {errors} errors; {early:.0f} → {late:.0f} MB;"
        f" {cores[0]:.2f} cores, and {cores[1]:.2f} for the load"
    )
    report(label, text, in_time >= 0.95 and len(pressed) == SCENES and not errors and late < 1.1 * early)


def run(_):
    with serving() as server:
        asyncio.run(load("irt-explorer", server))
    with serving(gunicorn("--workers", "2")) as server:
        asyncio.run(load("gunicorn, two workers", server))
