from .kinds.plot_layers import *  # noqa: F403
