"""Put the marking screen together, and serve it."""

import getpass
import logging
import secrets
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import waitress
from flask import Flask, g, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from ..errors import AutograderError
from ..results.manual_marks.log import Overtaken
from ..results.store import Store
from . import answers, overview, students
from .board import Board
from .context import Marker, marker, templates
from .guard import Guard

_BROWSER = "autograder-browser"


def create_app(store: Store) -> tuple[Flask, Guard]:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = 2**22
    guard, board, markers, turn = Guard(app), Board(store), dict[str, Marker](), threading.Lock()
    for module in (overview, answers, students):
        app.register_blueprint(module.views)

    @app.before_request
    def take_turn() -> None:
        """Requests take turns, so that each sees the class in one state."""
        if request.endpoint != "static":
            turn.acquire()
            g.turn, g.board, g.browser = turn, board, request.cookies.get(_BROWSER) or secrets.token_hex(8)
            g.marker, g.markers = markers.setdefault(g.browser, Marker(_user())), markers.values()
            g.marker.seen = time.monotonic()
            board.refresh()

    @app.after_request
    def remember_browser(response: Response) -> Response:
        if "browser" in g and _BROWSER not in request.cookies:
            response.set_cookie(_BROWSER, g.browser, httponly=True, samesite="Lax")
        return response

    @app.teardown_request
    def end_turn(_: BaseException | None) -> None:
        if g.pop("turn", None):
            turn.release()

    for kind in (AutograderError, OSError, HTTPException):
        app.register_error_handler(kind, _problem)
    return app, guard


def _user() -> str:
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return "A marker"


def _problem(error: Exception) -> Response:
    if isinstance(error, Overtaken) and request.method == "POST":
        typed = request.form.get("comment", "").strip()
        marker().warning = f"{error} This is how it stands now." + f" Your comment was: {typed}" * bool(typed)
        return redirect(request.path, 303)
    text, status = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 422)
    page = templates().get_template("problem.html").render(text=text)
    return Response(page.encode(errors="replace"), status, mimetype="text/html")


def serve(store: Store, port: int, open_browser: bool, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. With port 0, the system picks a free one."""
    app, guard = create_app(store)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = waitress.create_server(app, host="127.0.0.1", port=port, ident="")
    except OSError as error:
        raise AutograderError(
            f"Port {port} cannot be used: {error.strerror}. Leave --port out, or give another."
        ) from error
    address = f"http://127.0.0.1:{server.effective_port}/?token="
    announce(address + guard.token)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address + guard.single_use_token()], daemon=True).start()
    server.run()
