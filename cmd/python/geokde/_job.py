"""Hands tables to the program, and takes them back, as temporary Parquet files."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._frames import Posts, to_posts
from ._program import GeokdeError, UsageError, execute, spell

Flags = Mapping[str, object]

ROW, BLANK = "geokde_row", "geokde_blank"
ROWS_PER_GROUP = 1 << 16


class Job:
    """Runs of the program on one input."""

    def __init__(self, posts: Posts) -> None:
        self._posts = posts
        self._aliases: dict[str, str] = {}

    def __enter__(self) -> Job:  # noqa: PYI034 (Self needs Python 3.11)
        self._folder = tempfile.TemporaryDirectory(prefix="geokde-")
        try:
            self._paths = self._save(self._posts, "data")
        except BaseException:
            self._folder.cleanup()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def _save(self, posts: Posts, name: str) -> list[str]:
        if posts.table is None:
            return posts.paths
        path = os.path.join(self._folder.name, name + ".parquet")
        self._aliases[path] = name
        pq.write_table(
            posts.table,
            path,
            row_group_size=ROWS_PER_GROUP,
            compression="none",
            use_dictionary=False,
            write_statistics=False,
        )
        return [path]

    def run(self, command: str, flags: Flags, warn: bool = True) -> str:
        keywords: dict[str, Any] = dict(flags)
        background = keywords.pop("background", None)  # an input, as the data is
        more = []
        if background is not None:
            more = self._save(to_posts(background), "background")
        return execute(
            command,
            self._paths,
            keywords,
            flags=[f"--background={path}" for path in more],
            aliases=self._aliases,
            warn=warn,
        )

    def table(self, command: str, flags: Flags, warn: bool = True) -> pa.Table:
        for name in ("output_format", "compress", "original"):
            if flags.get(name):
                raise UsageError(f"{name} is for a file: give output too")
        path = os.path.join(self._folder.name, "result.parquet")
        self.run(command, {**flags, "output": path, "compress": "none"}, warn)
        with pq.ParquetFile(path) as file:
            return file.read()


def locate_rows(table: pa.Table, flags: Flags) -> pa.Table:
    """Return a row for each row of table: an empty one if geokde passed it over."""
    rows = pa.array(np.arange(table.num_rows, dtype=np.int64))
    table = table.append_column(ROW, rows)
    if flags.get("by_user"):
        return _locate_authors(table, flags)
    with Job(Posts(table=table)) as job:
        found = job.table("locate", _extended(flags, "keep", ROW))
    return _aligned(found, table[ROW])


def _locate_authors(table: pa.Table, flags: Flags) -> pa.Table:
    """Give each row its author's estimate."""
    table = table.append_column(BLANK, pa.nulls(table.num_rows, pa.string()))
    # Only geokde knows who counts as a row's author. With no text it tells quickly.
    asking = {"add": "author", "keep": ROW, "text_field": BLANK}
    quick = {"text_only": True, "fit": False}
    shared = {n: flags.get(n) for n in ("user_field", "id_field", "model", "workers")}
    with Job(Posts(table=table)) as job:
        authors = job.table("locate", _extended(flags, "add", "author"))
        posts = job.table("locate", {**asking, **quick, **shared}, warn=False)
    posts = _aligned(posts.select(["id", "author", ROW]), table[ROW])
    found = authors.take(_positions(_author_keys(posts), _author_keys(authors)))
    found = found.set_column(0, "id", posts["author"])
    asked = "author" in spell(flags.get("add")).split(",")
    return found if asked else found.drop_columns("author")


def _author_keys(table: pa.Table) -> pa.ChunkedArray:
    """A post without an author goes by its id, which is marked to be no author's."""
    marked = pc.binary_join_element_wise("\0", table["id"], "")
    return pc.coalesce(table["author"], marked)


def _extended(flags: Flags, name: str, item: str) -> Flags:
    items = [spell(flags[name]) if flags.get(name) is not None else "", item]
    return {**flags, name: ",".join(filter(None, items))}


def _aligned(found: pa.Table, rows: pa.ChunkedArray) -> pa.Table:
    numbers = found[ROW].cast(pa.int64())
    if not numbers.equals(rows):
        found = found.take(_positions(rows, numbers))
    return found.drop_columns(ROW)


def _positions(rows: pa.ChunkedArray, answered: pa.ChunkedArray) -> pa.Array:
    """Return where each row's answer is."""
    positions = pc.index_in(rows, answered)
    if pc.count_distinct(positions).as_py() != len(answered):
        raise GeokdeError(
            "a row holds several posts, as a page of an API does: "
            "give each post a row, or give the file's path"
        )
    return positions
