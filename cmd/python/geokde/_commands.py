"""One function per command."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import pandas as pd
import pyarrow as pa

from ._explain import explain_rows, typical_words
from ._frames import Posts, to_posts
from ._job import Flags, Job, locate_rows
from ._program import execute, spell

if TYPE_CHECKING:
    import polars as pl

Path: TypeAlias = "str | os.PathLike[str]"
Polars: TypeAlias = "pl.DataFrame | pl.LazyFrame | pl.Series"
Data: TypeAlias = "pd.DataFrame | Path | Iterable[Path | None]"


@overload
def locate(data: Polars | Data, *, output: Path, **flags: object) -> None: ...
@overload
def locate(data: Polars, *, output: None = None, **flags: object) -> pl.DataFrame: ...
@overload
def locate(data: Data, *, output: None = None, **flags: object) -> pd.DataFrame: ...
def locate(data: Polars | Data, *, output: Path | None = None, **flags: object) -> Any:
    """Place each post.

    A frame gets one row for each of its own, with its index and in its order. A row
    that was skipped or unreadable is empty. With by_user, each row has its author's
    estimate. Files get the rows that the command writes. With output, geokde writes
    those there, and nothing is returned.
    """
    posts = to_posts(data)
    if posts.table is None or output is not None:
        return _table("locate", posts, output, flags)
    return posts.frame(locate_rows(posts.table, flags), rows=slice(None))


@overload
def count(data: Polars | Data, *, output: Path, **flags: object) -> None: ...
@overload
def count(data: Polars, *, output: None = None, **flags: object) -> pl.DataFrame: ...
@overload
def count(data: Data, *, output: None = None, **flags: object) -> pd.DataFrame: ...
def count(data: Polars | Data, *, output: Path | None = None, **flags: object) -> Any:
    """Estimate the posts or authors per area and period.

    The keyword by is "country", "region", "district", "place" or a GeoJSON file. With
    output, geokde writes the table or a map there, and nothing is returned.
    """
    return _table("count", to_posts(data), output, flags)


def train(data: Polars | Data, output: Path, **flags: object) -> dict[str, Any]:
    """Learn a model from geotagged posts, write it to output, and describe it."""
    return _result("train", data, {**flags, "output": output})


def adapt(data: Polars | Data, output: Path, **flags: object) -> dict[str, Any]:
    """Write a model that has also learnt from these posts, and describe it."""
    return _result("adapt", data, {**flags, "output": output})


def evaluate(data: Polars | Data, **flags: object) -> dict[str, Any]:
    """Measure the error against the posts' own geotags."""
    return _result("eval", data, flags)


@overload
def explain(data: Polars, **flags: object) -> pl.DataFrame: ...
@overload
def explain(
    data: pd.DataFrame | Iterable[str | None] | None = None, **flags: object
) -> pd.DataFrame: ...
def explain(data: Polars | Data | None = None, **flags: object) -> Any:
    """List the known words of a text, or of a few posts, and where each points.

    Each word has its post's label in the index, or in polars its number in "row".
    With place or within and no data, list the words that are typical of that area.
    """
    if data is None:
        return Posts().frame(typical_words(flags))
    posts = to_posts(pd.Series([data], dtype=object) if isinstance(data, str) else data)
    if posts.table is None:
        raise TypeError("explain takes a few posts: read them into a frame")
    words, rows = explain_rows(posts.table, flags)
    if posts.polars:
        return posts.frame(words.add_column(0, "row", pa.array(rows, pa.int64())))
    if posts.index is None:
        posts.index = pd.RangeIndex(posts.table.num_rows)
    return posts.frame(words, rows)


def run(command: str, *arguments: Path, **flags: object) -> str:
    """Run any command, such as map or inspect, and return its standard output."""
    return execute(command, [spell(argument) for argument in arguments], flags)


def _table(command: str, posts: Posts, output: Path | None, flags: Flags) -> Any:
    with Job(posts) as job:
        if output is None:
            return posts.frame(job.table(command, flags))
        job.run(command, {**flags, "output": output})
        return None


def _result(command: str, data: object, flags: Flags) -> dict[str, Any]:
    with Job(to_posts(data)) as job:
        return dict(json.loads(job.run(command, {**flags, "json": True})))
