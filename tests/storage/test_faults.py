"""Real processes, killed at seeded points or racing. SEEDBED_KILLS=100 gives the long run."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import duckdb
import pytest
from planted import CATEGORIES

from seedbed import Workspace

KILLS = int(os.environ.get("SEEDBED_KILLS", "4"))
SEED = int(os.environ.get("SEEDBED_FAULT_SEED", "0"))
SEEDS = next(iter(CATEGORIES.values()))[:3]
STEPS = ["index", "grow", "judge", "clean"]


@pytest.fixture
def start(workspace, planted_files):
    Workspace(workspace.layout.root).lists.define("shared", corpus="planted", seeds=SEEDS).grow()
    worker = Path(__file__).with_name("fault_worker.py")

    def start(name, steps, *fuse):
        arguments = [worker, workspace.layout.root, planted_files, name, ",".join(steps), *fuse]
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True
        )

    return start


def collect(process, acknowledged):
    for line in process.communicate()[0].splitlines():
        step, result = line.split()
        acknowledged[step].add(result)
    return process.returncode


def assert_whole(root, acknowledged):
    workspace = Workspace(root)
    corpus = workspace.corpus("planted")
    assert corpus.expand(SEEDS, top=3).height == 3
    with workspace.connect() as connection:

        def rows(query):
            return connection.sql(query).fetchall()

        assert rows("SELECT index_key, terms FROM corpora") == [
            (corpus.key, *rows("SELECT count(*) FROM terms")[0])
        ]
        assert acknowledged["index"] <= {
            key for (key,) in rows("SELECT index_key FROM corpus_builds")
        }

        judged = [term for (term,) in rows("SELECT term FROM judgments")]
        steps = {term[:-2] for term in judged}
        assert acknowledged["judge"] <= steps
        assert sorted(judged) == sorted(f"{step}-{half}" for step in steps for half in "ar")

        statuses = dict(rows("SELECT run_id, status FROM runs"))
        assert set(statuses.values()) <= {"completed", "crashed"}
        assert {statuses[run] for run in acknowledged["grow"]} <= {"completed"}
        sizes = dict(rows("SELECT version_id, count(*) FROM expansions GROUP BY ALL"))
        versions = rows("SELECT version_id, size, run_id FROM list_versions")
        assert sizes == {version: size for version, size, _ in versions}
        assert acknowledged["grow"] <= {run for *_, run in versions}


def test_kills_lose_nothing_and_the_next_run_recovers(workspace, start):
    chance, acknowledged = random.Random(SEED), defaultdict(set)
    for kill in range(KILLS):
        # Each kind of step takes its turn at the front, where the fuse mostly ends.
        steps = ["judge", STEPS[kill % len(STEPS)], *chance.choices(STEPS, k=200)]
        fuse = chance.randint(1, 200 if steps[1] == "index" else 50)
        delay = chance.choice([0, chance.uniform(0, 0.05)])
        assert collect(start(f"k{kill}", steps, fuse, delay), acknowledged) == -signal.SIGKILL
        assert_whole(workspace.layout.root, acknowledged)

    assert acknowledged["judge"]
    assert collect(start("last", STEPS), acknowledged) == 0
    assert_whole(workspace.layout.root, acknowledged)
    assert not any(workspace.layout.tmp.glob("*.build"))


def test_eight_writers_and_an_open_connection_never_fail(workspace, start):
    chance, acknowledged = random.Random(SEED), defaultdict(set)
    rounds = max(1, KILLS // 25)
    with duckdb.connect(workspace.layout.catalog, read_only=True) as catalog:
        writers = []
        for number in range(8):
            steps = ["judge", "judge", "grow", "index" if number < 2 else "clean"] * rounds
            writers.append(start(f"w{number}", chance.sample(steps, len(steps))))
        seen = 0
        while any(writer.poll() is None for writer in writers):
            query = "SELECT (SELECT count(*) FROM judgments), (SELECT count(*) FROM terms)"
            ((judgments, terms),) = catalog.sql(query).fetchall()
            assert judgments >= seen
            assert terms > 0
            seen = judgments
            time.sleep(0.3)
        assert [collect(writer, acknowledged) for writer in writers] == [0] * 8
        assert catalog.sql("SELECT count(*) FROM judgments").fetchall() == [(32 * rounds,)]
    assert_whole(workspace.layout.root, acknowledged)
