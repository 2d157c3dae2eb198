"""Tell where texts were written, from their words.

The functions run the geokde program, which this package carries. Their data is a
pandas or polars frame or series, a list of texts, a path, or a list of pathlib paths.
Their keywords are its flags: min_confidence=0.5 is --min-confidence 0.5, and
print(geokde.run("locate", help=True)) lists them.
"""

from ._commands import adapt, count, evaluate, explain, locate, run, train
from ._program import GeokdeError, GeokdeWarning, UsageError

__all__ = [
    "GeokdeError",
    "GeokdeWarning",
    "UsageError",
    "adapt",
    "count",
    "evaluate",
    "explain",
    "locate",
    "run",
    "train",
]
