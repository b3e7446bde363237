"""A process that writes to a workspace, printing each thing that was acknowledged.

    fault_worker.py WORKSPACE TEXTS NAME STEP,STEP,... [FUSE DELAY]

With a fuse, it kills itself with SIGKILL `DELAY` seconds after its `FUSE`th file operation.
"""

import itertools
import os
import signal
import sys
import threading
import uuid
from pathlib import Path

from seedbed import Workspace
from seedbed.api import indexing  # noqa: F401  (Loaded now, so that imports do not burn the fuse.)
from seedbed.api.runs import Run

WRITES = {"os.mkdir", "os.rename", "os.link", "os.symlink", "os.chmod", "os.remove", "fcntl.flock"}


def light_fuse(length, delay):
    operations = itertools.count(1)

    def hook(event, _):
        if event in WRITES and next(operations) == length:
            kill = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
            kill.start() if delay else kill.run()

    sys.addaudithook(hook)


def index(workspace, texts, label):
    extra = workspace.layout.root.parent / f"{label}.txt"
    extra.write_text(f"The report {label} was read aloud in the hall.")
    return workspace.index("planted", [texts, extra]).key


def grow(workspace, texts, label):
    run_id = str(uuid.uuid4())
    run = Run(workspace.layout, run_id, "grow", {})
    workspace.lists["shared"].grow(run_id)
    run.finish("completed")
    return run_id


def judge(workspace, texts, label):
    workspace.lists["shared"].judge(accept=[f"{label}-a"], reject=[f"{label}-r"], editor="worker")
    return label


def clean(workspace, texts, label):
    return workspace.clean(cache=True).height


def main(root, texts, name, steps, *fuse):
    workspace = Workspace(root)
    if fuse:
        light_fuse(int(fuse[0]), float(fuse[1]))
    for number, step in enumerate(steps.split(",")):
        action = {"index": index, "grow": grow, "judge": judge, "clean": clean}[step]
        print(step, action(workspace, Path(texts), f"{name}-{number}"), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
