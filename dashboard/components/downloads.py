"""Files that are made when they are asked for, and served from a route of our own.

Streamlit's deferred downloads are withdrawn whenever a page is redrawn, so a click straight after typing lost its file.
"""

import secrets
from collections.abc import Callable
from typing import TypeAlias
from urllib.parse import quote
from weakref import WeakValueDictionary

import pandas as pd
import streamlit as st
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from dashboard.markup import tag
from dashboard.wording import explain
from engine.errors import InputError
from engine.workbench.exports.spreadsheets import as_csv

Content: TypeAlias = pd.DataFrame | Callable[[], pd.DataFrame | bytes]


class _Offers(dict[str, Content]):
    """What one tab has been offered, by file name. It goes when the tab's session does."""

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)


_offers_by_token: WeakValueDictionary[str, _Offers] = WeakValueDictionary()


def offer(label: str, content: Content, file_name: str, css: str = "link") -> Markup:
    """Make a link to a file, for `widgets.linked`. A table is saved as CSV."""
    offers = st.session_state.setdefault("downloads", _Offers())
    offers[file_name] = content
    _offers_by_token[offers.token] = offers
    address = f"downloads/{offers.token}/{quote(file_name, safe='')}"
    return tag("button", label, css=css, data_download=address, data_name=file_name)


def _serve(request: Request) -> Response:
    content = _offers_by_token.get(request.path_params["token"], _Offers()).get(request.path_params["name"])
    if content is None:
        return PlainTextResponse("This page is out of date. Reload it, and try again.", 404)
    try:
        made = content() if callable(content) else content
    except (InputError, OSError) as error:
        return PlainTextResponse(explain(error), 409)
    body = made if isinstance(made, bytes) else as_csv(made, for_excel=True)
    return Response(body, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})


ROUTE = Route("/downloads/{token}/{name:path}", _serve)
