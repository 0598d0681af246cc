"""A presenter and followers who say to a server what their browsers would."""

import base64
import csv
import io
import json
import secrets
from contextlib import closing
from http.client import HTTPConnection

from irt_explorer.live.requests import FAULT
from tests.showing import texts

BASE = "https://course.example/irt/"
FIRST_QUESTION = "/item?model=rasch&theta=1&b=1&labels=Wrong,Right&lesson=rasch-to-4pl&step=1"
"""One turn before the chance of a right answer at θ = b is asked for. Two more lead to a trend."""
SKETCH_QUESTION = "/?lesson=rasch-to-4pl&step=6"


def over_http(url):
    def post(route, message):
        with closing(HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
            connection.request("POST", route, json.dumps(message), {"Content-Type": "application/json"})
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read())

    return post


def words(tree):
    return " ".join(" ".join(texts(tree)).split())


def props_in(tree, name):
    if isinstance(tree, list):
        yield from [tree[1][name]] if name in tree[1] else []
        for child in tree[2:]:
            yield from props_in(child, name)


def rows_of(download):
    return list(csv.reader(io.StringIO(base64.b64decode(download["content"]).decode("utf-8-sig"))))


class Person:
    def __init__(self, post):
        self.post, self.documents = post, {}

    def tell(self, message):
        status, reply = self.post("/_room", message)
        assert status == 200, (status, reply)
        return reply

    def draw(self, place, **more):
        status, reply = self.post("/_show", place | {"documents": self.documents} | more)
        assert status == 200
        assert FAULT not in reply["notice"]
        self.documents = self.documents | reply["documents"]
        return reply


class Presenter(Person):
    def __init__(self, post):
        super().__init__(post)
        started = self.tell({"do": "start"})
        self.code, self.secret, self.kept, self.view = started["code"], started["secret"], "", None
        self.kept_view = None

    def message(self, **more):
        return {
            "do": "lead",
            "code": self.code,
            "secret": self.secret,
            "base": BASE,
            "view": self.view,
        } | more

    def lead(self, **more):
        reply = self.tell(self.message(**more))
        if reply.get("isLost"):
            back = self.tell(self.message(**more | {"kept": self.kept, "view": self.kept_view}))
            reply = back if self.view == self.kept_view else self.tell(self.message(**more))
        if not reply.get("isEarly"):
            self.kept_view = self.view or self.kept_view
        self.kept = reply.get("kept", self.kept)
        return reply

    def _show(self, place, **more):
        self.shown = self.draw(place, leads=True, **more)
        if self.shown["goTo"]:
            return self.open(self.shown["goTo"])
        self.place, self.view = {part: self.shown[part] for part in place}, self.shown["view"]
        self.lead()
        return self

    def open(self, address):
        address, _, fragment = address.removeprefix(".").partition("#")
        path, _, query = address.partition("?")
        return self._show({"path": path, "query": query, "fragment": fragment}, followed=True)

    def set(self, **changes):
        return self._show(self.place, changes=changes)

    def turn(self, by=1):
        return self._show(self.place, action=["turn", by])

    def counts(self):
        """Of the last vote."""
        rows = rows_of(self.lead(then="download")["download"])[1:]
        return {row[4]: int(row[5]) for row in rows if row[6] == rows[-1][6]}

    def strip(self):
        return words(self.lead()["strip"])

    def ask_again(self):
        vote = next(props_in(self.lead()["strip"], "data-question"))
        if not self.view["asking"]:
            self.turn(-1)
        self.lead(again=vote)
        return vote


class Follower(Person):
    def __init__(self, post, code, browser=None, documents=None):
        super().__init__(post)
        self.code, self.browser, self.epoch, self.predictions = code, browser or secrets.token_hex(8), "", {}
        self.documents = documents or {}

    def message(self, **more):
        known = {"code": self.code, "browser": self.browser, "epoch": self.epoch}
        return {"do": "follow", "predictions": self.predictions} | known | more

    def follow(self, **more):
        self.news = self.tell(self.message(**more))
        self.epoch = self.news.get("epoch", self.epoch)
        self.predictions |= self.news.get("taken") or {}
        return self.news

    def leave(self):
        self.tell({"do": "leave", "code": self.code, "browser": self.browser})

    def look(self):
        scene = self.follow()["scene"]
        return self.draw(scene["place"], followed=True, tally=scene["tally"])

    def question(self):
        return next(props_in(self.follow()["strip"], "data-question"))

    def predict(self, text, question=None):
        return words(self.follow(predicts=[question or self.question(), text])["strip"])
