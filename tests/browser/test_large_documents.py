"""A large bank travels once, and any server can still answer at any time."""

import json

from irt_explorer.serving.large_documents import LargeDocuments
from tests.servers import free_port, serving
from tests.showing import run_task, show

BANK = "item,a,b\n" + "".join(f"q{i}𝜃,{1 + i / 997:.9f},{i / 499 - 1:.9f}\n" for i in range(1200))
STORED = "async () => irt.documents.read(await irt.documents.keysOf([['bank', 'bank']]))"


def size_of(request):
    return int(request.header_value("content-length") or 0)


def test_a_large_bank_is_sent_again_only_to_a_server_that_lacks_it(new_user):
    port, sent = free_port(), []
    with serving(port=port) as server:
        user = new_user(server.url).open("/bank?view=items")
        user.upload(mine_csv=BANK)
        whole = len(user.page.evaluate(STORED)["bank"])
        user.page.on("requestfinished", lambda request: sent.append(request))
        user.press("Drop q1𝜃")
        user.type("a", "2")
        user.hold("#range-cut", 30)
        user.let_go()
        user.fill("Name of the chosen item", 'so],"odd')
        user.press("Undo")
        assert len(sent) > 4
        assert 0 < max(map(size_of, sent)) < whole / 20
    with serving(port=port):
        user.press("Drop q2𝜃")
        user.press("Drop q3𝜃")
        assert [size_of(each) > whole for each in sent if "_show" in each.url][-3:] == [False, True, False]
        documents = user.page.evaluate(STORED)
        assert json.loads(documents["bank"])["dropped"] == ["q1𝜃", "q2𝜃", "q3𝜃"]
        afresh = show(f"/bank?cut={user.query['cut']}", documents=documents)
        assert user.text("#wrong-decisions") in afresh["text"]
        assert user.text("#error-at-cut .number") in afresh["text"]


def test_a_bank_that_is_handed_on_shows_what_its_text_would():
    large, text = (
        LargeDocuments(),
        run_task("/bank", [("mine.csv", BANK.encode())], ["open"])["documents"]["bank"],
    )
    for action in [["drop", ["q1𝜃"]], ["add", "grm"], ["rename", "q2𝜃", "x"], ["cell", "x", "a", "-1"]]:
        sent = large.received({"bank": text})
        change = show("/bank", documents=sent, action=action)["documents"]["bank"]
        text = show("/bank", documents={"bank": text}, action=action)["documents"]["bank"]
        kept = large.received({"bank": {"digest": change["digest"]}})
        assert kept == {"bank": text}
        assert show("/bank", documents=kept)["text"] == show("/bank", documents={"bank": text})["text"]


def test_a_digest_that_the_server_does_not_know_shows_nothing(user, server):
    asked = {"path": "/bank", "documents": {"bank": {"digest": "0" * 64}}}
    assert user.page.request.post(f"{server.url}/_show", data=asked).status == 409
