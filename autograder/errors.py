"""The errors that users see. Each message names the cause and, where it can, what to do."""


class AutograderError(Exception):
    """The root of every error that this package raises on purpose."""


class FormulaError(AutograderError):
    """A formula cannot be read, or cannot be fitted to the data."""


class Malformed(AutograderError):
    """An answer has the wrong form. The message completes a sentence that starts with its name."""


class AssignmentError(AutograderError):
    """A key, handout, solution, data file or bundle is at fault."""


class SubmissionError(AutograderError):
    """A submission holds nothing that can be run."""


class SandboxError(AutograderError):
    """Student code cannot be run safely on this machine."""
