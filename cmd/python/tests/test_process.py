import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import geokde

SOURCE = Path(geokde.__file__).parents[1]


def test_errors_have_geokdes_message(model, tmp_path):
    with pytest.raises(geokde.UsageError, match="^unknown flag: --no-such"):
        geokde.locate(["tram"], no_such=1)
    with pytest.raises(ValueError, match="--min-confidence"):
        geokde.locate(["tram"], model=model, min_confidence=7)
    with pytest.raises(geokde.GeokdeError, match="^data: there is no text column"):
        geokde.locate(pd.DataFrame({"answer": ["tram"]}), model=model)
    with pytest.raises(geokde.GeokdeError, match="absent.geokde"):
        geokde.locate(["tram"], model=tmp_path / "absent.geokde")
    with pytest.raises(geokde.UsageError, match="give output too"):
        geokde.locate(["tram"], output_format="csv")


def test_the_summary_is_shown_on_request(model, capfd):
    geokde.locate(["tram"], model=model)
    assert capfd.readouterr() == ("", "")
    geokde.locate(["tram"], model=model, quiet=False)
    assert "1 document" in capfd.readouterr().err


def test_the_package_is_the_command_too():
    command = [sys.executable, "-m", "geokde", "--no-such"]
    done = subprocess.run(command, cwd=SOURCE, capture_output=True, check=False)
    assert done.returncode == 2 and b"unknown flag" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a FIFO and process groups")
@pytest.mark.parametrize("sender", ["terminal", "notebook"])
def test_ctrl_c_stops_the_work(model, tmp_path, sender):
    fifo, scratch = tmp_path / "posts", tmp_path / "scratch"
    os.mkfifo(fifo)
    scratch.mkdir()
    script = (
        "import geokde, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "geokde.locate(sys.argv[1], model=sys.argv[2])"
    )
    send = {"terminal": os.killpg, "notebook": os.kill}[sender]
    python = subprocess.Popen(
        [sys.executable, "-c", script, fifo, model],
        cwd=SOURCE,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    with python, fifo.open("w"):  # opens once geokde reads, and never ends its input
        send(python.pid, signal.SIGINT)
        assert python.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
        with pytest.raises(ProcessLookupError):
            os.killpg(python.pid, 0)
    assert list(scratch.iterdir()) == []
