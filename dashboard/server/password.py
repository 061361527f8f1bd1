"""A password in front of everything that a shared server serves: pages, sockets, uploads and downloads."""

import asyncio
import base64
import secrets
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "capsule-signed-in"
_SECONDS_A_GUESS = 0.5


class PasswordGate:
    """The browser asks for it. A cookie then stands in, since not every browser sends a password with a socket."""

    def __init__(self, app: ASGIApp, password: str) -> None:
        self._app = app
        self._password = password.encode()
        self._ticket = secrets.token_urlsafe(32)
        self._guessing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_COOKIE}={self._ticket}; HttpOnly; SameSite=Strict; Path=/"
                if scope["scheme"] == "https":
                    cookie += "; Secure"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        if scope["type"] == "lifespan" or self._has_ticket(connection := HTTPConnection(scope)):
            await self._app(scope, receive, send)
        elif await self._has_password(connection):
            await self._app(scope, receive, send_with_cookie)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            challenge = {"WWW-Authenticate": 'Basic realm="Capsule Explorer", charset="UTF-8"'}
            await PlainTextResponse("Give the password, with any user name.", 401, challenge)(scope, receive, send)

    def _has_ticket(self, connection: HTTPConnection) -> bool:
        return secrets.compare_digest(connection.cookies.get(_COOKIE, "").encode(), self._ticket.encode())

    async def _has_password(self, connection: HTTPConnection) -> bool:
        scheme, _, given = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "basic":
            return False
        async with self._guessing:  # one guess at a time, however many connections make them
            with suppress(ValueError):
                if secrets.compare_digest(base64.b64decode(given).partition(b":")[2], self._password):
                    return True
            await asyncio.sleep(_SECONDS_A_GUESS)
        return False
