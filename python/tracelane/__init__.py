"""Says why a step of a JAX, TensorFlow or PyTorch job is slow, and shows its profile."""

from importlib.metadata import version

from .errors import TracelaneError
from .report import Report
from .results import Diff, Explanation, Finding, Note, Prediction
from .trace import Trace, diff, open

__version__ = version("tracelane")

__all__ = [
    "Diff",
    "Explanation",
    "Finding",
    "Note",
    "Prediction",
    "Report",
    "Trace",
    "TracelaneError",
    "diff",
    "open",
]
