from .kinds.simulated import *  # noqa: F403
