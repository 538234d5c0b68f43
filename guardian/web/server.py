"""Runs the application, and the gateway, on their sockets."""

import errno
import gc
import logging
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import WSProtocolType

from connectors.errors import InputError
from guardian.addresses import ON_THIS_COMPUTER
from guardian.app import Guardian
from guardian.gateway.application import Gateway
from guardian.home import Home
from guardian.web.access import Access
from guardian.web.application import create_application
from guardian.web.running import Running


def serve(
    home: Home,
    host: str,
    port: int,
    announce: Callable[[Guardian, str, str], None],
    gateway_port: int | None = None,
    announce_gateway: Callable[[Guardian, str], None] = lambda *_: None,
) -> None:
    """Until interrupted. `announce` gets the address and a link that signs a browser in."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        for_apps = None if gateway_port is None else stack.enter_context(_listen(host, gateway_port, "--gateway-port"))
        running = stack.enter_context(Running.at(url := _url(listener), home))
        access = Access(home.api_token(), home)
        if for_apps:
            stack.enter_context(serving_gateway(running, host, for_apps))
            announce_gateway(running.app, _url(for_apps))
        announce(running.app, url, url + access.new_link())
        _server(create_application(running, access, host)).run([listener])


@contextmanager
def serving_briefly(app: Guardian) -> Iterator[str]:
    """The API alone, on a spare loopback port, with no schedule. Yields its address."""
    server = _server(create_application(app, Access(app.home.api_token(), app.home)))
    with _listen("127.0.0.1", 0) as listener, _in_background(server, listener):
        try:
            yield _url(listener)
        finally:
            server.should_exit = True
            app.worker.stop()


def serving_gateway(running: Running, host: str, listener: socket.socket) -> AbstractContextManager[None]:
    # Streams never finish, so there is little to wait for.
    server = _server(Gateway(lambda: running.app, host), ws="websockets-sansio", grace_seconds=1)
    return _in_background(server, listener)


@contextmanager
def _in_background(server: uvicorn.Server, listener: socket.socket) -> Iterator[None]:
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def _server(application: ASGIApp, ws: WSProtocolType = "none", grace_seconds: int = 3) -> uvicorn.Server:
    gc.set_threshold(20_000)  # A page makes thousands of small objects, and each full collection would stall one.
    sys.setswitchinterval(0.001)  # A page waits this long behind background work at each of its queries.
    # No access log: addresses hold sign-in codes, tokens and searches.
    config = uvicorn.Config(
        application, access_log=False, log_level="error", ws=ws, timeout_graceful_shutdown=grace_seconds
    )
    server = uvicorn.Server(config)
    # It would report each request that stopping cuts off as a crash. The server made last is the first to stop.
    logging.getLogger("uvicorn.error").filters = [lambda _: not server.should_exit]
    return server


def _listen(host: str, port: int, flag: str = "--port") -> socket.socket:
    if not (host and host.isascii()):  # An empty one would mean every address.
        raise InputError(cause=f"“{host}” is not an address to listen on.", fix="Check --host.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fix = f"If Guardian is running there, use `guardian open`. Otherwise choose another with {flag}."
            raise InputError(cause=f"Port {port} is already in use.", fix=fix) from None
        raise InputError(
            cause=f"Guardian cannot listen on {host} port {port}: {error.strerror}.", fix=f"Check --host and {flag}."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = ON_THIS_COMPUTER.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
