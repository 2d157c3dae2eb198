import os
import random
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import geokde

TOWNS = {"tram": (38.72, -9.14), "dune": (-22.56, 17.08), "sauna": (60.17, 24.94)}


@pytest.fixture(scope="session", autouse=True)
def program(tmp_path_factory):
    """Build the program, unless GEOKDE_PROGRAM names one."""
    with pytest.MonkeyPatch.context() as patch:
        if "GEOKDE_PROGRAM" not in os.environ:
            path = tmp_path_factory.mktemp("bin") / "geokde"
            root = Path(__file__).parents[3]
            build = ["go", "build", "-o", path, "./cmd/geokde"]
            subprocess.run(build, cwd=root, check=True)
            patch.setenv("GEOKDE_PROGRAM", str(path))
        yield


@pytest.fixture(scope="session")
def corpus():
    """Posts from Lisbon, Windhoek and Helsinki, each town with a word of its own."""
    chance = random.Random(1)
    return pd.DataFrame(
        {
            "user": f"{word}-fan{i}",
            "text": f"{word} today {chance.choice(['rain', 'sun'])} n{i}",
            "lat": lat + chance.gauss(0, 0.02),
            "lon": lon + chance.gauss(0, 0.02),
            "created_at": pd.Timestamp(2024, 1 + i % 2, 15, tz="UTC"),
        }
        for i in range(200)
        for word, (lat, lon) in TOWNS.items()
    )


@pytest.fixture(scope="session")
def model(program, corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "towns.geokde"
    geokde.train(corpus, path, no_gazetteer=True)
    return path
