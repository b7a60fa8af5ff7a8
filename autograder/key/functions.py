from .kinds.function import *  # noqa: F403
