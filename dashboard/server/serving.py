"""Start the dashboard: on loopback unless asked otherwise, with no telemetry and no prompt."""

import errno
import ipaddress
import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from dashboard.charts.style import BLUE
from dashboard.components import downloads
from dashboard.server.app import render
from dashboard.server.demo import prepare_demo, render_demo
from dashboard.server.origin import OwnOriginOnly
from dashboard.server.password import PasswordGate
from dashboard.server.sample import sample_run
from engine.archive import UPLOAD_BYTES
from engine.errors import InputError
from engine.jobs import VISITOR_UPLOAD_BYTES, RunStore, warm_up

LOOPBACK = "127.0.0.1"
_PASSWORD = "CAPSULE_PASSWORD"
_SHORTEST_PASSWORD = 12
_USUAL_PORTS = range(8501, 8601)
# Streamlit does not find a settings file inside an installed package.
CONFIG = {
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": UPLOAD_BYTES // 1024**2,
    "browser.serverAddress": LOOPBACK,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "runner.postScriptGC": False,  # a full collection after every click stalls the next
    # A browser that lags can drop a cached part of a page just as the server counts on it, which ends the connection.
    "global.minCachedMessageSize": 1e12,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "theme.light.primaryColor": BLUE,
    "theme.dark.primaryColor": "#4589c9",
    "theme.headingFont": "serif",
    "theme.headingFontSizes": ["1.7rem", "1.35rem", "1.1rem"],
    "theme.headingFontWeights": 600,
    "theme.baseFontSize": 15,
}


def serve(home: Path, host: str, port: int | None, *, open_browser: bool, demo: bool) -> None:
    local = _is_loopback(host)
    password = os.environ.pop(_PASSWORD, "")
    if (password or not (local or demo)) and len(password) < _SHORTEST_PASSWORD:
        raise InputError(
            f"A server that others can reach needs a password. Set {_PASSWORD} to one of at least "
            f"{_SHORTEST_PASSWORD} characters, or use --demo."
        )
    port = _choose_port(host, port)
    host_in_url = f"[{host}]" if ":" in host else host
    url = f"http://{host_in_url}:{port}"
    config = CONFIG | {"server.address": host, "server.port": port}
    if demo:
        prepare_demo(home)
        config["server.maxUploadSize"] = VISITOR_UPLOAD_BYTES // 1024**2
    else:
        store = RunStore(home)
        store.remove_leftovers()
        with suppress(InputError):  # a damaged sample is named on the Runs page, and must not stop the others
            sample_run(store)
        warm_up()
    guards = [Middleware(OwnOriginOnly)]
    if password:
        guards.append(Middleware(PasswordGate, password))
    if not password and not demo:
        # With no password, any web page could otherwise reach this one by pointing its own name at loopback.
        hosts = [LOOPBACK, "localhost", host_in_url]
        config["server.allowedHosts"] = hosts
        guards.append(Middleware(TrustedHostMiddleware, allowed_hosts=hosts))

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        print(f"Capsule Explorer is at {url} and keeps its runs under {home}. Ctrl-C ends it.", flush=True)
        if open_browser and local:
            threading.Timer(0.5, webbrowser.open, [url]).start()
        yield

    def page() -> None:
        if demo:
            render_demo(home)
        else:
            render(store, lambda: sample_run(store))

    st.App(page, lifespan=announce, routes=[downloads.ROUTE], middleware=guards).run(config=config)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _choose_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"{host} is not an address of this computer. Choose another with --host.") from None
        else:
            return port
    raise InputError(f"Port {wanted or _USUAL_PORTS[0]} is in use. Choose another with --port.")
