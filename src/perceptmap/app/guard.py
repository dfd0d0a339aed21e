"""Access control: only the browser that was given the address may use the app, and no other program or site."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ENVELOPE = 10_000  # bytes of a form around its file
_HEADERS = {
    # Nothing is fetched from another host, and no other site may frame a page. Vue compiles templates with eval.
    "Content-Security-Policy": "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ASK = "perceptmap opens only from the address that it printed when it started. Open that address, with its token."


class Guard:
    """Refuses a request without the token, under a foreign Host or Origin, or with too long a body.

    The token comes in the address, and from then on in a cookie.
    """

    def __init__(self, app: ASGIApp, port: int, most_bytes: int) -> None:
        self.app, self.token = app, secrets.token_urlsafe(24)
        self._hosts = {name + (f":{port}" if port != 80 else "") for name in ("127.0.0.1", "localhost")}
        self._cookie, self._most_bytes = f"perceptmap-{port}", most_bytes
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A token that works once. Other users of the computer can read the command that starts a browser."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse(*refusal, {"Connection": "close"})(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(_HEADERS)
                if "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await self.app(scope, receive, with_headers)

    def _refusal(self, request: HTTPConnection) -> tuple[str, int] | None:
        headers = request.headers
        if (host := headers.get("host")) not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            return "perceptmap answers only its own pages, on this computer.", 403
        if not self._has_token(request):
            return _ASK, 403
        if "transfer-encoding" in headers:
            return "A request must state its length.", 411
        if int(headers.get("content-length", 0)) > self._most_bytes + _ENVELOPE:
            return f"The file is past the limit of {self._most_bytes:,} bytes. Save a part of it.", 413
        return None

    def _has_token(self, request: HTTPConnection) -> bool:
        given, kept = request.query_params.get("token", ""), request.cookies.get(self._cookie, "")
        if given in self._tickets:
            self._tickets.remove(given)
            return True
        # A browser sends the cookie for a page on another port of this computer too.
        ours = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return any(secrets.compare_digest(text.encode(), self.token.encode()) for text in (given, kept * ours))
