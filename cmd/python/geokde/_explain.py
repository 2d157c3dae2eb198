"""Lays the JSON of geokde explain out as a table."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from ._program import UsageError, execute


def typical_words(flags: Mapping[str, object]) -> pa.Table:
    result = json.loads(execute("explain", [], {**flags, "json": True}))
    return _table(result["words"] or [])


def explain_rows(
    table: pa.Table, keywords: Mapping[str, object]
) -> tuple[pa.Table, list[int]]:
    """Return a row per known word, and the row of table that each belongs to."""
    flags = dict(keywords, json=True)
    names = {}
    for role in ("text", "location", "lang"):
        named = flags.pop(role + "_field", None)
        name = str(named or role)
        if name in table.column_names:
            names[role] = name
        elif named or role == "text":
            raise UsageError(f"there is no column {name!r}; check {role}_field")
    posts = table.select(list(names.values())).rename_columns(list(names))
    words, rows = [], []
    for row, post in enumerate(posts.to_pylist()):
        text = str(post.pop("text") or "")
        result = {}
        if text.strip() or post.get("location") or flags.get("location"):
            output = execute("explain", ["-"], {**post, **flags}, stdin=text.encode())
            result = json.loads(output)
        for word in result.get("words") or [{"word": None}]:
            words.append({**word, "estimate": result.get("estimate")})
            rows.append(row)
    return _table(words), rows


def _table(records: list[dict[str, Any]]) -> pa.Table:
    if not records:
        return pa.table({"word": pa.array([], pa.string())})
    table = pa.Table.from_struct_array(pa.array(records)).flatten()
    return table.rename_columns([name.replace(".", "_") for name in table.column_names])
