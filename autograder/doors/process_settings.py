"""Settings for a process that is wholly ours, made before it imports the libraries."""

import atexit
import gc
import io
import os
import sys


def tune_process() -> None:
    # Submissions are spread over the cores already, and BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Redirected output on Windows is in a code page that lacks most of the world's names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports leave little garbage, and looking for it is slow, at the exit too.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # JupyterLab installs this optional part of jsonschema, which takes seconds to load. Notebooks do not need it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
