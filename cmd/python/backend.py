"""Lets pip build the package from source (PEP 517), by running cmd/release."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class UnsupportedOperation(Exception):
    """Tells a build tool to go straight to the wheel."""


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: object = None,
) -> str:
    if shutil.which("go") is None:
        raise SystemExit("Building geokde needs Go on the PATH. A wheel does not.")
    version = "dev"
    if (ROOT / ".git").exists():
        version = _output("git", "describe", "--tags", "--match=v[0-9]*", "--always")
    folder = os.path.abspath(wheel_directory)
    return Path(_output("go", "run", "./cmd/release", "-wheel", folder, version)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("geokde is built from its repository; ask for a wheel")


def _output(*command: str) -> str:
    return os.fsdecode(subprocess.check_output(command, cwd=ROOT)).strip()
