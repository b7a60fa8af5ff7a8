from .kinds.plot import *  # noqa: F403
