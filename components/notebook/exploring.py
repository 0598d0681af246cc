"""`explore`: the live page, inline in a notebook. It is served by a thread of the notebook's own process."""

import html
import secrets
import socket
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import pandas as pd

from irtcore import MODELS, Analysis, Bank, Fit, InputError, Item, NominalItem, Responses, read_responses
from irtcore.progress import quietly
from irtcore.scoring.splitting import WHOLE, Scales

from ..live.addresses import link_to
from ..live.documents import Document, T, mark_of
from ..live.scene import Scene
from ..pages.bank.state import BANK, OpenBank, Origin
from ..pages.data.document import Source
from ..pages.data.state import ANALYSIS
from ..pages.data.summarising import summarise
from ..pages.item_parts.links import item_queries
from ..server import app_for
from ..serving.connections import serve
from ..shell.dialogs import embed_code
from ..site import SITE

_offers: dict[str, Callable[[Scene], Scene]] = {}


@dataclass(frozen=True)
class LivePage:
    """A notebook shows it inline. Its `address` also opens in a browser, while Python runs."""

    address: str
    height: int = 720

    def _repr_html_(self) -> str:
        # Some editors allow no frames.
        link = f'<a href="{html.escape(self.address)}" target="_blank">Open this page in a tab</a>'
        return f"{embed_code(self.address, self.height)}<p>{link}</p>"


@cache
def _site_address() -> str:
    listener = socket.create_server(("127.0.0.1", 0))
    app = app_for(SITE._replace(offers=_offers))
    threading.Thread(target=serve, args=(app.server, listener), daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}{app.get_relative_path('/')}"


def _offer(document: Document[T], value: T) -> str:
    secret = secrets.token_urlsafe(16)
    _offers[secret] = lambda scene: scene.open(document, value)
    return secret


def _link(thing: object, families: bool) -> str:
    if isinstance(thing, Item | NominalItem) and not thing.shape:
        queries = item_queries("", thing)
        path = "/" if families or "/item" not in queries else "/item"
        if path in queries:
            return link_to(path, f"{queries[path]}&embed=1")
        if not families:
            thing = [thing]  # Only Bank takes so many categories, or such asymptotes.
    if families:
        raise InputError(
            "families=True is for one logistic item with ordered categories, at most 11 of them."
        )
    # A fit has all its items on one scale.
    scales: Scales = 1 if isinstance(thing, Fit) else None
    if isinstance(thing, Analysis):
        several = {name: scale.items for name, scale in thing.scales.items()}
        scales, thing = several if len(several) > 1 or WHOLE not in several else 1, thing.responses
    if isinstance(thing, pd.DataFrame):
        thing = read_responses(thing)
    if isinstance(thing, Fit | Responses):
        responses = thing.responses if isinstance(thing, Fit) else thing
        source = Source(scales=scales, mark=mark_of(responses.answers.tobytes(), list(responses.items)))
        summarised = summarise(responses, "From your notebook", source, quietly)
        models = next(iter(summarised.analysis.scales.values())).models
        own = [key for key in models if isinstance(thing, Fit) and MODELS[key] == thing.model]
        if isinstance(thing, Responses) or own:
            return link_to(
                "/data",
                "embed=1"
                + "&view=fits" * bool(own)
                + "".join(f"&{'right' if key == models[-1] else 'left'}={key}" for key in own),
                _offer(ANALYSIS, summarised),
            )
        thing = thing.bank  # Data does not show this model.
    if isinstance(thing, list | tuple):
        thing = {f"Item {number}": item for number, item in enumerate(thing, 1)}
    if not isinstance(thing, Mapping) or not thing:
        raise InputError("explore takes a single item, a list or dict of such, a bank, responses or a fit.")
    bank = thing if isinstance(thing, Bank) else Bank({str(name): item for name, item in thing.items()})
    opened = OpenBank("From your notebook", bank, Origin("Python"), mark=mark_of(bank.to_dict()))
    return link_to("/bank", "embed=1", _offer(BANK, opened))


def explore(
    thing: Item
    | NominalItem
    | list[Item | NominalItem]
    | Mapping[str, Item | NominalItem]
    | Responses
    | pd.DataFrame
    | Fit
    | Analysis
    | None = None,
    *,
    families: bool = False,
    height: int = 720,
) -> LivePage:
    """The live page for an item (Item), several items or a bank (Bank), or responses or a fit (Data).

    With `families`, an item stands under Rasch's and Samejima's dichotomizations, as does the example that
    is shown without an argument. `height` is in pixels. The page is served on this computer alone, for as
    long as Python runs, so the notebook's browser must be on the same computer.

    >>> import irtcore
    >>> explore(irtcore.make_item("3pl", a=1.5, c=0.2)).address  # doctest: +ELLIPSIS
    'http://127.0.0.1:.../item?model=3pl&...'
    """
    link = link_to("/", "embed=1") if thing is None else _link(thing, families)
    return LivePage(_site_address() + link.removeprefix("./"), int(height))
