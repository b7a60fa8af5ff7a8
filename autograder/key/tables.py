from .kinds.term_table import *  # noqa: F403
