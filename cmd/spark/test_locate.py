"""Runs locate.py on a real cluster. The script named test sets up what it needs."""

import gzip
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import pyspark
from pyarrow import parquet

HERE = Path(__file__).resolve().parent
TOWNS = {"tram": "38.72,-9.14", "ferry": "-33.87,151.21", "sauna": "60.17,24.94"}
LINES = 300_000  # enough to catch geokde in the middle of the file
SPARK_SUBMIT = [
    "spark-submit",
    "--master=local-cluster[2,1,1024]",
    "--conf=spark.driver.host=127.0.0.1",
    "--conf=spark.driver.bindAddress=127.0.0.1",
    "--conf=spark.ui.enabled=false",
    "--conf=spark.task.maxFailures=2",
]

# Stand-ins for the program, which run the real one.
FAILS_ONCE = """#!/bin/sh
case "$*" in
*"--shard 1/3"*) if mkdir "$WORK/killed"; then
    "$WORK/geokde" "$@" &
    while kill -0 $! && ! ls -l /proc/$!/fd | grep -q '\\.tmp$'; do :; done
    kill -KILL $!
    wait $!
    echo $? >"$WORK/killed/status"
    kill -KILL $$
fi ;;
*"--shard 2/3"*) if mkdir "$WORK/lost"; then
    "$WORK/geokde" "$@"
    echo $? >"$WORK/lost/status"
    kill -KILL $$
fi ;;
esac
exec "$WORK/geokde" "$@"
"""
ALWAYS_FAILS = """#!/bin/sh
case "$*" in
*"--shard 2/3"*) echo "out of disk" | tee -a "$WORK/attempts" >&2; exit 1 ;;
esac
exec "$WORK/geokde" "$@"
"""


class ClusterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        build = ["go", "build", "-o", str(self.work / "geokde"), "../geokde"]
        subprocess.run(build, cwd=HERE, check=True)
        # Executors leave their files in Spark's home, so it gets a temporary one.
        (self.work / "spark").mkdir()
        for part in ("bin", "jars", "python"):
            (self.work / "spark" / part).symlink_to(
                Path(pyspark.__file__).parent / part
            )
        training = "".join(f"{point},{word}\n" for word, point in TOWNS.items())
        (self.work / "towns").write_text(training)
        self.call(0, "./geokde", "geoloc", "--train", "-m", "my model", "towns")

        choose = random.Random(1).choice
        words = [*TOWNS, "unseen"]
        self.dumps = self.work / "dumps"
        (self.dumps / "later on").mkdir(parents=True)
        lines = "".join(f"{choose(words)} {choose(words)}\n" for _ in range(LINES))
        (self.dumps / "a.txt.gz").write_bytes(gzip.compress(lines.encode(), 1))
        posts = [{"id": 2**60 + i, "text": choose(words)} for i in range(50)]
        self.posts = "".join(json.dumps(post) + "\n" for post in posts)
        (self.dumps / "b.jsonl").write_text(self.posts)
        (self.dumps / "c.csv").write_text("text,lang\nsauna,fi\ntram,pt\n")
        (self.dumps / "later on" / "c.csv").write_text("text,lang\nferry,en\n")

    def call(self, status: int, *command: str) -> str:
        """Run a command that should end with that status, and return its log."""
        spark = {
            "SPARK_HOME": str(self.work / "spark"),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "SPARK_SCALA_VERSION": "2.13",
        }
        done = subprocess.run(
            command,
            cwd=self.work,
            env={**os.environ, **spark},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout[-8000:])
        return done.stdout

    def submit(self, status: int, *arguments: str) -> str:
        job = [str(HERE / "locate.py"), "dumps", "-m", "my model", "-o", "located"]
        return self.call(status, *SPARK_SUBMIT, *job, *arguments)

    def submit_with(self, status: int, script: str) -> str:
        stand_in = self.work / "stand-in"
        stand_in.write_text(script.replace("$WORK", str(self.work)))
        stand_in.chmod(0o755)
        return self.submit(status, "--geokde", str(stand_in), "--tasks", "3")

    def assert_rows_of_one_machine(self, status: int, log: str, *flags: str) -> None:
        locate = ["./geokde", "locate", "dumps", "-m", "my model", *flags]
        self.call(status, *locate, "-o", "single.parquet")
        single = parquet.read_table(self.work / "single.parquet").sort_by("id")
        cluster = parquet.read_table(self.work / "located").sort_by("id")
        self.assertEqual(cluster.num_rows, LINES + 53)
        self.assertIn("dumps/later on/c.csv:1", cluster["id"].to_pylist())
        self.assertTrue(cluster.equals(single))
        self.assertIn("Wrote 0 outputs", log, "the driver did the executors' work")

    def test_rows_equal_those_of_one_machine(self) -> None:
        flags = ["--keep", "text", "--point", "midpoint"]
        log = self.submit(0, "--geokde", "./geokde", "--", *flags)
        self.assertIn("0 of 4 tasks met unreadable input", log)
        self.assert_rows_of_one_machine(0, log, *flags)

    def test_tasks_share_one_fit_of_the_starter(self) -> None:
        (self.work / "topical").mkdir()
        # The second file is too small for a fit of its own.
        for name, location, posts in ("a", "Mumbai India", 600), ("b", "", 9):
            rows = "".join(f"{name}{i},stay home,{location}\n" for i in range(posts))
            file = self.work / "topical" / f"{name}.csv"
            file.write_text(f"user,text,location\n{rows}")
        job = [str(HERE / "locate.py"), "topical", "--geokde", "./geokde"]
        log = self.call(0, *SPARK_SUBMIT, *job, "-o", "located")
        self.assertIn("Wrote 0 outputs", log, "the driver did the executors' work")
        self.call(0, "./geokde", "locate", "topical", "-o", "single.parquet")
        single = parquet.read_table(self.work / "single.parquet").sort_by("id")
        cluster = parquet.read_table(self.work / "located").sort_by("id")
        self.assertTrue(cluster.equals(single))
        self.assertEqual(set(cluster["country"].to_pylist()), {"IN"})

    def test_retries_lose_no_row_and_count_nothing_twice(self) -> None:
        (self.dumps / "b.jsonl").write_text(self.posts + '{"id": 7, "text": "cut')
        log = self.submit_with(3, FAILS_ONCE)
        self.assertEqual((self.work / "killed/status").read_text(), "137\n")
        self.assertEqual((self.work / "lost/status").read_text(), "3\n")
        self.assertIn("1 of 3 tasks met unreadable input", log)
        self.assertIn("300,053 documents, 1 unreadable", log)
        self.assertIn("dumps/b.jsonl:51", log)
        self.assert_rows_of_one_machine(3, log)

    def test_a_task_that_keeps_failing_fails_the_job(self) -> None:
        log = self.submit_with(1, ALWAYS_FAILS)
        self.assertEqual((self.work / "attempts").read_text(), "out of disk\n" * 2)
        self.assertIn("status 1 on shard 2/3: out of disk", log)
        self.assertIn("The job failed", log)


if __name__ == "__main__":
    unittest.main()
