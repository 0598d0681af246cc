"""Where an instructor's static site lives, so that the links that she shares lead there."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from irtcore import InputError

from ..live.documents import OWN, Document
from ..live.hosting import IN_BROWSER
from ..live.nodes import Node, el
from ..live.page import Action, Outcome, page_of
from ..live.requests import Request
from ..live.scene import Scene
from ..widgets.controls import action

_EXAMPLE, _INDEX, _LONGEST = "https://example.org/irt/", "index.html", 300
_ADDRESS = re.compile(r"https?://([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?(/[^\s<>\"\\]*)?", re.IGNORECASE)


def is_local(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        return ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def site_address(typed: str) -> str:
    """The address of a site's folder, or of the index.html in it. Nothing stands for no site."""
    if not (text := typed.strip()):
        return ""
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", text):
        text = f"https://{text}"
    try:
        if len(text) > _LONGEST or not _ADDRESS.fullmatch(text) or urlsplit(text).port == 0:
            raise ValueError
    except ValueError:
        raise InputError(f"That is no web address. It should look like {_EXAMPLE}") from None
    path = urlsplit(text).path.removesuffix(f"/{_INDEX}")
    if re.search("[?#]", text) or re.search(r"\.(html?|php|aspx?)$", path):
        raise InputError(f"Give the address of the site's first page, with no ? or #, such as {_EXAMPLE}")
    if is_local(text):
        raise InputError("That address works only on this computer. Give the one that your students open.")
    return text if text.endswith(("/", f"/{_INDEX}")) else f"{text}/"


PUBLISHED = Document[str](
    "published", lambda stored: site_address(str(stored["address"])), lambda x: {"address": x}, str, str
)


def address_for_others(scene: Scene, request: Request, link: str) -> str:
    """A link's whole address. On a static site a page is a folder, whose index.html some hosts need."""
    site = scene.document(PUBLISHED) or request.base * IN_BROWSER
    if not site:
        return request.base + link.removeprefix("./")
    folder, page = site.removesuffix(_INDEX), re.split("[?#]", link)[0]
    return folder + f"{page[2:]}/".lstrip("/") + site.removeprefix(folder) + link.removeprefix(page)


def own_work(scene: Scene) -> Node:
    """A warning, if the site cannot show what the scene does."""
    named = [x for x in scene.values.values() if isinstance(x, str) and x.startswith(OWN)]
    own = [x for x in page_of(scene).documents if named and x.link_name(scene.document(x)) in named]
    if not own or not scene.document(PUBLISHED):
        return None
    title = own[0].title(scene.document(own[0]))
    return el(
        "p.warning", f"Your site cannot show “{title}”, which no link holds. Others will see an example."
    )


def site_box(scene: Scene, request: Request, address: str, sharing: str) -> Node:
    """The box for the address of her site. `sharing` is the action that made the dialog."""
    site = scene.document(PUBLISHED)
    if IN_BROWSER and not site and not is_local(request.base):
        return None
    # It keeps what was typed, even if that is refused.
    box = el(
        "input",
        defaultValue=site,
        placeholder=_EXAMPLE,
        inputMode="url",
        aria_label="Address of your site",
        data_action=action(sharing),
        data_with=PUBLISHED.name,
    )
    trial = el("a", "Try the link", href=address, target="_blank", rel="noreferrer")
    note = (
        el("p.note", "Links now open on your site. ", trial, ". Empty the box to stop that.")
        if site
        else el(
            "p.note", "If IRT Explorer is on your course site, give its address, and links will open there."
        )
    )
    try:
        for typed in request.action[1:]:
            site_address(typed)
    except InputError as refusal:
        note = el("p.warning", str(refusal), role="alert")
    # Leaving the box sends it, and the button is a place to leave it for.
    row = el("div.row", el("label", "Your site"), box, el("button", "Use it", type="button"))
    return el("div.stack.site", row, note, key="site")


def taking_a_site(share: Action) -> Action:
    """A sharing action that first takes what was typed in `site_box`, if anything was."""

    def shared(scene: Scene, request: Request, typed: str | None = None) -> Scene | Outcome:
        with suppress(InputError):  # The box says why.
            scene = scene if typed is None else scene.write(PUBLISHED, site_address(typed))
        return share(scene, request)

    return shared
