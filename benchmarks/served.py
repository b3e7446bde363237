"""Time runs under `seedbed serve`, from the request that the Run button sends to the run's end.

    python benchmarks/served.py WORKSPACE CORPUS "iron,copper,zinc" "violin,flute,oboe" ...

Each set of seeds grows a new list, so no ranking is cached. Refresh then runs with nothing
changed. It all happens in a temporary copy of the workspace, whose source files must still exist.
"""

import argparse
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from seedbed.deployments import server
from seedbed.deployments.connection import client_of
from seedbed.storage.layout import Layout

REFRESHES = 5


def time_run(flow: str, **parameters: str) -> float:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        deployment = client.read_deployment_by_name(f"{flow}/{flow}")
        clicked = time.time()
        run = client.create_flow_run_from_deployment(deployment.id, parameters=parameters)
        while not run.state.is_final():
            time.sleep(0.25)
            run = client.read_flow_run(run.id)
    if not run.state.is_completed():
        sys.exit(f"{flow} did not complete: {run.state.message}")
    seconds = run.state.timestamp.timestamp() - clicked
    time.sleep(2)  # Its process and the server's writes must not count against the next run.
    return seconds


def report(label: str, seconds: list[float]) -> None:
    print(
        f"{label}: median {statistics.median(seconds):.1f} s, "
        f"slowest {max(seconds):.1f} s, {len(seconds)} runs"
    )


def measure(corpus: str, seed_sets: list[str]) -> None:
    # This brings the copy up to date, which is not what is timed.
    time_run("refresh")
    grown = [
        time_run("grow", list_name=f"timed {n}", corpus=corpus, seeds=seeds.replace(",", "\n"))
        for n, seeds in enumerate(seed_sets)
    ]
    report("Run to finished list", grown)
    report("Refresh with nothing changed", [time_run("refresh") for _ in range(REFRESHES)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("corpus")
    parser.add_argument("seeds", nargs="+", help="seeds with commas between them, a set a list")
    arguments = parser.parse_args()

    original = arguments.workspace.resolve()
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    with tempfile.TemporaryDirectory(dir=original.parent) as folder:
        # Links will do for all but Prefect's files, as nothing else is changed in place.
        copy = Path(folder) / "workspace"
        skipped = shutil.ignore_patterns("prefect", "tasks")
        shutil.copytree(original, copy, symlinks=True, copy_function=os.link, ignore=skipped)
        command = [Path(sys.executable).with_name("seedbed"), "serve", "--port", "0"]
        with subprocess.Popen(
            [*command, "--workspace", copy], env=environment, stderr=subprocess.PIPE, text=True
        ) as serve:
            try:
                if not any("Ctrl-C" in line for line in serve.stderr):
                    sys.exit("seedbed serve did not start.")
                with client_of(server.running(Layout(copy))):
                    measure(arguments.corpus, arguments.seeds)
            finally:
                serve.send_signal(signal.SIGINT)
                serve.communicate()


if __name__ == "__main__":
    main()
