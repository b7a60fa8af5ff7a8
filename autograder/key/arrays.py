from .kinds.vector import *  # noqa: F403
