"""Let in only the browser that was given the printed address, and only for requests that the screen itself makes."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, abort, redirect, request
from werkzeug import Response

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: Flask) -> None:
        self.token = secrets.token_urlsafe(24)
        self._single_use: set[str] = set()
        self._cookie = f"autograder-{secrets.token_hex(4)}"  # ports share their cookies, and several screens may run
        app.before_request(self._check)
        app.after_request(self._add_headers)

    def single_use_token(self) -> str:
        """For the command line that opens the browser, which other users of the machine can read."""
        self._single_use.add(token := secrets.token_urlsafe(24))
        return token

    def _check(self) -> Response | None:
        # Any port will do, since a tunnel may have changed it.
        if urlsplit(f"//{request.host}").hostname not in ("127.0.0.1", "localhost"):
            abort(403, "The marking screen answers only at 127.0.0.1 and localhost.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "The marking screen refuses requests from other sites.")
        if request.method == "GET" and (
            (given := request.args.get("token", "")) in self._single_use or self._is(given)
        ):
            self._single_use.discard(given)
            response = redirect("/" + request.path.lstrip("/\\"))  # the token stays out of the browser's history
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Lax")
            return response
        opening = request.method == "GET" and request.path == "/"  # as when the address was a link on another page
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not opening:
            abort(403, "The marking screen refuses requests from other sites.")
        if not self._is(request.cookies.get(self._cookie, "")):
            abort(403, "Open the address that `autograder mark` printed, with its token.")
        return None

    def _is(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def _add_headers(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
