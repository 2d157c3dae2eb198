"""Run geokde locate on a Spark cluster, and write one Parquet file per input file.

The inputs and the output folder must be at the same paths on every machine.
Flags after -- go to geokde locate. docs/clusters.md has the details.
"""

import argparse
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext, SparkFiles, TaskContext

EXIT_UNREADABLE = 3
MOST_TASKS = 1000  # by default, since every task lists all the inputs
PROGRAM, MODEL = "geokde", "model.geokde"  # as the executors get them


@dataclass(frozen=True)
class Job:
    """What every run of geokde has in common."""

    inputs: list[str]
    output: str
    flags: list[str]
    has_model: bool
    tasks: int
    folder: str  # the driver's, since generated ids spell the inputs as given
    marker: str  # a file that the driver keeps in the output folder

    def command(self, shipped: Path, shard: str) -> list[str]:
        model = ["--model", str(shipped / MODEL)] if self.has_model else []
        output = ["--output", self.output + "/", "--output-format", "parquet"]
        flags = [*self.flags, *model, *output, "--shard", shard]
        return [str(shipped / PROGRAM), "locate", *flags, "--", *self.inputs]

    def run_task(self, index: int) -> bool:
        """Locate one shard, and tell whether some of it was unreadable."""
        if not os.path.exists(self.marker):
            raise RuntimeError(
                f"this executor does not see the driver's {self.output}; "
                "put the output on a file system that all machines mount"
            )
        shard = f"{index + 1}/{self.tasks}"
        context = TaskContext.get()
        cores = context.cpus() if context else 1
        done = subprocess.run(
            self.command(Path(SparkFiles.getRootDirectory()).absolute(), shard),
            cwd=self.folder if os.path.isdir(self.folder) else None,
            env={**os.environ, "GOMAXPROCS": str(cores)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            preexec_fn=end_with_parent,
            check=False,
        )
        log = done.stderr.decode(errors="replace")
        print(log, end="", file=sys.stderr)
        if done.returncode not in (0, EXIT_UNREADABLE):
            raise RuntimeError(
                f"geokde ended with status {done.returncode} "
                f"on shard {shard}: {log[-2000:]}"
            )
        return done.returncode == EXIT_UNREADABLE


def end_with_parent() -> None:
    """Spark cancels a task by killing its Python process, and no other."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGTERM)


def count_files(path: str) -> int:
    if not os.path.isdir(path):
        return 1
    return sum(len(files) for _, _, files in os.walk(path))


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="file or folder")
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument("-m", "--model", help="default: the starter model")
    parser.add_argument("--geokde", default=PROGRAM, help="default: the one on PATH")
    parser.add_argument(
        "--tasks", type=int, help=f"default: one per file, up to {MOST_TASKS}"
    )
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_intermixed_args(words[:end])
    for path in [*args.inputs, args.output]:
        if not path or "://" in path:
            parser.error(f"{path!r} is no path; mount the store and give its path")
    for path in args.inputs:
        if not os.path.exists(path):
            parser.error(f"{path} does not exist; check the path")
    if args.model is not None and not os.path.isfile(args.model):
        parser.error(f"the model {args.model!r} is no file; check the path")
    if args.tasks is None:
        args.tasks = min(max(1, sum(map(count_files, args.inputs))), MOST_TASKS)
    if args.tasks < 1:
        parser.error("--tasks must be 1 or more")
    args.geokde = shutil.which(args.geokde)
    if args.geokde is None:
        parser.error("cannot find geokde; give the program's path with --geokde")
    return args, words[end + 1 :]


def run(job: Job, shipped: Path) -> int:
    with SparkContext(appName="geokde locate") as spark:
        for file in shipped.iterdir():
            spark.addFile(str(file))
        shards = spark.parallelize(range(job.tasks), job.tasks)
        try:
            # A result counts once per task, however often the task was tried.
            unreadable = shards.map(job.run_task).sum()
        except Py4JJavaError as error:
            print(error.java_exception.getMessage(), file=sys.stderr)
            print("The job failed. Run it again to go on from here.", file=sys.stderr)
            return 1
    print(f"{unreadable} of {job.tasks} tasks met unreadable input.", file=sys.stderr)
    # Over all shards, geokde checks each output and adds up the counts. It also
    # does any file that fell between shards because a folder changed meanwhile.
    status = subprocess.run(job.command(shipped, "1/1"), check=False).returncode
    return status if status >= 0 else 1


def main() -> int:
    args, flags = parse_arguments(sys.argv[1:])
    os.makedirs(args.output, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as shipped,
        tempfile.NamedTemporaryFile(dir=args.output, prefix=".spark-") as marker,
    ):
        shutil.copy(args.geokde, Path(shipped, PROGRAM))
        if args.model:
            shutil.copy(args.model, Path(shipped, MODEL))
        job = Job(
            inputs=args.inputs,
            output=args.output,
            flags=flags,
            has_model=bool(args.model),
            tasks=args.tasks,
            folder=os.getcwd(),
            marker=os.path.abspath(marker.name),
        )
        return run(job, Path(shipped))


if __name__ == "__main__":
    sys.exit(main())
