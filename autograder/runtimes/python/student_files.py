"""Stand in for the files on a student's own computer and on the web.

Only a path or an address that cannot work here is redirected, and only to a file in the scratch folder.
"""

import builtins
import http.client
import io
import os
import re
import sys
import urllib.request
import urllib.response
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import pandas as pd
import pyreadr

from ...sandbox.child import Recorder

_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")


class StudentFiles:
    def __init__(self, scratch: Path, record: Recorder) -> None:
        self.scratch, self.record, self.data_name = scratch, record, record.job.data_name
        self.saved: dict[str, str] = {}
        self.guessed: set[str] = set()
        self.exists = os.path.exists

    def install(self) -> None:
        real_open, real_read_r, real_chdir, real_fetch = (
            open,
            pyreadr.read_r,
            os.chdir,
            urllib.request.OpenerDirector.open,
        )

        def open_(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            place = self.to_write(file) if set(mode) & set("wax") else self.to_read(file)
            return real_open(place, mode, *args, **kwargs)

        def read_r(path: Any, *args: Any, **kwargs: Any) -> Any:
            return real_read_r(self.to_read(path), *args, **kwargs)

        def chdir(path: Any) -> None:
            if isinstance(path, str | os.PathLike) and not (self.inside(path) and os.path.isdir(path)):
                self.record.note(
                    f"Your code changes to the folder `{path}`, which is not here. It stayed where it was."
                )
            else:
                real_chdir(path)

        def exists(path: Any) -> bool:
            return self.exists(path) or _plain_name(path) == _plain_name(self.data_name)

        def fetch(opener: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
            url = getattr(request, "full_url", request)
            if (content := self.download(url)) is None:
                return real_fetch(opener, request, *args, **kwargs)
            return urllib.response.addinfourl(io.BytesIO(content), http.client.HTTPMessage(), url, 200)

        replacements = [
            (builtins, "open", open_),
            (io, "open", open_),
            (pyreadr, "read_r", read_r),
            (os, "chdir", chdir),
            (os.path, "exists", exists),
            (pd.io.common, "check_parent_directory", lambda path: None),
            (urllib.request.OpenerDirector, "open", fetch),
        ]
        for owner, name, replacement in replacements:
            setattr(owner, name, replacement)
        if "requests" in sys.modules:
            self._serve_requests(sys.modules["requests"])

    def _serve_requests(self, requests: Any) -> None:
        real_send = requests.adapters.HTTPAdapter.send

        def send(adapter: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
            if (content := self.download(request.url)) is None:
                return real_send(adapter, request, *args, **kwargs)
            response = sys.modules["urllib3"].HTTPResponse(io.BytesIO(content), status=200, preload_content=False)
            return adapter.build_response(request, response)

        requests.adapters.HTTPAdapter.send = send

    def inside(self, path: Any) -> bool:
        return Path(os.path.abspath(path)).is_relative_to(self.scratch)

    def download(self, url: str) -> bytes | None:
        parts = urlsplit(url)
        found = self.stand_in(unquote(parts.path), url) if parts.scheme in ("http", "https") else None
        return found.read_bytes() if found else None

    def to_read(self, path: Any) -> Any:
        if not _last_part(path) or (self.inside(path) and self.exists(path)):
            return path
        if os.fspath(path) in self.saved:
            return self.saved[os.fspath(path)]
        if self.exists(path) and _plain_name(path) != _plain_name(self.data_name):
            return path
        return str(self.stand_in(path, os.fspath(path)) or os.fspath(path))

    def stand_in(self, path: Any, shown: str) -> Path | None:
        """The file of the same name or, as a guess that a person sees if points are lost, the data of the same type."""
        name, data = _plain_name(path), self.scratch / self.data_name
        same = (file for file in [data, *sorted(self.scratch.rglob("*"))] if _plain_name(file) == name)
        found = next(filter(Path.is_file, same), None)
        given = f"Your code reads `{shown}`, which is not here. It was given the assignment's `{self.data_name}`."
        if found == data:
            self.record.note(given)
        elif not found and name.endswith(data.suffix.casefold()):
            if shown not in self.guessed:
                self.guessed.add(shown)
                self.record.error("", given, maybe_ours=True)
            return data
        return found

    def to_write(self, path: Any) -> Any:
        if not (name := _last_part(path)):
            return path
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.isdir(folder) and folder not in ("/tmp", "/var/tmp"):
            return path
        return self.saved.setdefault(os.fspath(path), str(self.scratch / f"saved-{len(self.saved)}-{name}"))


def _last_part(path: Any) -> str:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    return text.replace("\\", "/").rpartition("/")[2] if isinstance(text, str) else ""


def _plain_name(path: Any) -> str:
    """Windows ignores case and a dot or space at the end. A browser names a second download `cars (1).rds`."""
    return _COPY_NUMBER.sub("", _last_part(path).rstrip(". ")).casefold()
