"""Runs the program: keywords become flags, and messages warnings or exceptions."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

EXIT_USAGE, EXIT_UNREADABLE = 2, 3
PACKAGE = Path(__file__).parent
WARNING = "warning: "


class GeokdeError(Exception):
    """geokde failed, and this is its message."""


class UsageError(GeokdeError, ValueError):
    """A keyword is unknown, or its value is wrong."""


class GeokdeWarning(UserWarning):
    """geokde finished, with a warning: for one, that some rows were unreadable."""


def program() -> str:
    name = "geokde.exe" if os.name == "nt" else "geokde"
    return os.environ.get("GEOKDE_PROGRAM") or str(PACKAGE / "bin" / name)


def spell(value: object) -> str:
    """Write a keyword's value as the command line has it."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(os.path.expanduser(value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(spell, value))
    return str(value)


def to_flags(keywords: Mapping[str, object]) -> Iterator[str]:
    for name, value in keywords.items():
        flag = "--" + name.replace("_", "-")
        if name in ("model", "output") and isinstance(value, str):
            value = os.path.expanduser(value)
        if isinstance(value, Mapping):
            yield from (f"{flag}={key}={spell(item)}" for key, item in value.items())
        elif value is not None:
            yield f"{flag}={spell(value)}"


def execute(
    command: str,
    arguments: Sequence[str],
    keywords: Mapping[str, object],
    *,
    flags: Sequence[str] = (),
    stdin: bytes = b"",
    aliases: Mapping[str, str] | None = None,
    warn: bool = True,
) -> str:
    """Return the standard output. In messages, aliases replace temporary paths."""
    quiet = bool(keywords.get("quiet", True))
    line = [program(), command, *to_flags({**keywords, "quiet": quiet}), *flags]
    said: list[str] = []

    def listen(stderr: IO[bytes]) -> None:
        for raw in stderr:
            text = raw.decode(errors="replace")
            for path, alias in (aliases or {}).items():
                text = text.replace(path, alias)
            said.append(text)
            if not quiet:
                sys.stderr.write(text)

    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as result:
        source.write(stdin)
        source.seek(0)
        with subprocess.Popen(
            [*line, "--", *arguments],
            stdin=source,
            stdout=result,
            stderr=subprocess.PIPE,
        ) as process:
            _wait(process, threading.Thread(target=listen, args=[process.stderr]))
        _report("".join(said), process.returncode, warn and quiet)
        result.seek(0)
        return result.read().decode()


def _wait(process: "subprocess.Popen[bytes]", listener: threading.Thread) -> None:
    try:
        listener.start()
        while listener.is_alive():
            listener.join(0.1)  # on Windows, a wait without end ignores Ctrl-C
        process.wait()
    except BaseException:
        # A terminal has signalled geokde too, and a second signal would cut its
        # cleaning up short. A notebook signals only Python.
        try:
            process.wait(0.25)
        except subprocess.TimeoutExpired:
            pass
        finally:
            process.terminate()
            process.wait()
        raise


def _report(stderr: str, code: int, warn: bool) -> None:
    errors = []
    for message in re.split(r"^geokde: ", stderr, flags=re.MULTILINE)[1:]:
        if not message.startswith(WARNING):
            errors.append(message.strip())
        elif warn:
            text = message.removeprefix(WARNING).strip()
            warnings.warn(text, GeokdeWarning, stacklevel=_callers_level())
    if code not in (0, EXIT_UNREADABLE):
        kind = UsageError if code == EXIT_USAGE and errors else GeokdeError
        raise kind("\n".join(errors) or f"geokde ended with {code}\n{stderr}".strip())


def _callers_level() -> int:
    """Return the stack level of the user's own code."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and Path(frame.f_code.co_filename).parent == PACKAGE:
        level, frame = level + 1, frame.f_back
    return level
