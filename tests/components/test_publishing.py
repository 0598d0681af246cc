"""The address that an instructor gives for her site."""

import pytest

from irt_explorer.shell.publishing import site_address
from irtcore import InputError
from tests.showing import show, texts


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        (" example.org/irt ", "https://example.org/irt/item/?"),
        ("http://10.0.0.7:8000", "http://10.0.0.7:8000/item/?"),
        ("https://example.org/~me/my%20course/", "https://example.org/~me/my%20course/item/?"),
        ("https://example.org/files/7/index.html", "https://example.org/files/7/item/index.html?"),
    ],
)
def test_links_lead_to_the_site(typed, link):
    reply = show("/item?model=3pl", base="http://localhost:8050/", action=["share", typed])
    assert any(text.startswith(f"{link}model=3pl") for text in texts(reply["dialog"]))


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *(
            (x, "no web address")
            for x in ("irt", "javascript:alert(1)", "file:///site/", "C:\\site", "https://")
        ),
        *(
            (x, "no web address")
            for x in ("https://me:word@example.org", "https://a.org:99999", "https://[::x]")
        ),
        ("https://example.org/" + "x" * 300, "no web address"),
        *(
            (x, "first page")
            for x in ("https://example.org/item/?b=1", "a.org/#top", "a.org/course/view.php")
        ),
        *(
            (x, "only on this computer")
            for x in ("http://localhost:8000/", "127.0.0.1:8000", "http://[::1]/")
        ),
    ],
)
def test_an_address_that_would_not_work_is_refused(typed, reason):
    with pytest.raises(InputError, match=reason):
        site_address(typed)
