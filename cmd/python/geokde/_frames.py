"""Turns the caller's data into Arrow tables, and results into the caller's frames."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ._program import GeokdeError, UsageError

# Without these, one empty cell would turn a column into floats or objects.
NULLABLE = {
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


@dataclass
class Posts:
    """Either files, or a table with the way back to the frame that it came from."""

    paths: list[str] = field(default_factory=list)
    table: pa.Table | None = None
    index: pd.Index[Any] | None = None
    polars: bool = False

    def frame(self, table: pa.Table, rows: list[int] | slice | None = None) -> Any:
        """Return a result, labelled as these rows of the input are."""
        if self.polars:
            return sys.modules["polars"].from_arrow(table)
        frame = table.to_pandas(types_mapper=NULLABLE.get)
        if self.index is not None and rows is not None:
            frame.index = self.index[rows]
        return frame


def to_posts(data: Any) -> Posts:
    polars = sys.modules.get("polars")  # whoever has its frames has imported it
    if polars and isinstance(data, polars.Series | polars.DataFrame | polars.LazyFrame):
        frame = data.to_frame("text") if isinstance(data, polars.Series) else data
        columns = {s.name: _column(s, s.to_arrow) for s in frame.lazy().collect()}
        return Posts(table=pa.table(columns), polars=True)
    if isinstance(data, pd.Series):
        data = data.to_frame("text")
    if isinstance(data, pd.DataFrame):
        return Posts(table=_from_pandas(data), index=data.index)
    if isinstance(data, str | os.PathLike):
        return Posts(paths=[_path(data)])
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise TypeError(
            f"give a frame, a series, a list of texts or paths, not {type(data)}"
        )
    return _from_list(list(data))


def _path(name: str | os.PathLike[str]) -> str:
    path = os.path.expanduser(name)
    if not os.path.exists(path):
        raise GeokdeError(
            f"there is no file or folder {path[:200]!r}; give texts as a list"
        )
    return os.path.join(os.curdir, path) if path == "-" else path


def _from_list(items: list[Any]) -> Posts:
    kinds = set(map(type, items))
    if items and all(issubclass(kind, os.PathLike) for kind in kinds):
        return Posts(paths=[_path(item) for item in items])
    if any(issubclass(kind, os.PathLike | Mapping | list | tuple) for kind in kinds):
        raise TypeError("a list holds only texts or only paths; put records in a frame")
    if items and kinds == {str} and all(map(os.path.isfile, items)):
        raise UsageError(
            f"{items[0]!r} names a file, but strings in a list are texts: "
            "give files as pathlib.Path, or these texts as a Series"
        )
    return Posts(table=pa.table({"text": _column(items)}))


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    columns: dict[str, Any] = {}
    for name, values in frame.items():
        columns.setdefault(str(name), values)
    for level, name in enumerate(frame.index.names):
        if name is not None:  # as after set_index("created_at")
            columns.setdefault(str(name), frame.index.get_level_values(level))
    return pa.table({name: _column(values) for name, values in columns.items()})


def _column(values: Any, convert: Callable[[], pa.Array] | None = None) -> pa.Array:
    try:
        column = convert() if convert else pa.array(values, from_pandas=True)
        # Parquet lacks some of Arrow's types, such as that of {}.
        pq.write_table(pa.table({"trial": column[:1]}), pa.BufferOutputStream())
    except (pa.ArrowException, UnicodeError, OverflowError, TypeError):
        cells = values.to_list() if convert else values
        return pa.array(map(_text, cells), pa.large_string())
    return column


def _text(value: Any) -> str | None:
    """Spell a cell of a column whose values Arrow has no one type for."""
    if isinstance(value, dict | list):
        value = json.dumps(value, default=str, skipkeys=True)
    elif pd.isna(value) is True:
        return None
    # A post that was cut inside an emoji ends in half a surrogate pair.
    halves = str(value).encode("utf-16-le", "surrogatepass")
    return halves.decode("utf-16-le", "replace")
