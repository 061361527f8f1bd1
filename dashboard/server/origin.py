"""Only the dashboard's own pages may open its socket."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send


class OwnOriginOnly:
    """Streamlit judges any other origin by asking an outside service for this computer's address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and _is_foreign(Headers(scope=scope)):
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self._app(scope, receive, send)


def _is_foreign(headers: Headers) -> bool:
    if "origin" not in headers:  # a browser always sends one
        return False
    try:
        return urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
