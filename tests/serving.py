"""Driving `seedbed serve` and a Prefect server's API from outside, as a user's tools would."""

import contextlib
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import httpx
import psutil

from seedbed.deployments import server
from seedbed.storage.layout import Layout

SEEDBED = str(Path(sys.executable).with_name("seedbed"))
PREFECT = str(Path(sys.executable).with_name("prefect"))
PATIENCE = 180


def eventually(check, pause=0.1):
    """The first true result of `check`. The limit only ends a test that hangs."""
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(pause)
    return result


class Api:
    def __init__(self, target: server.Server):
        self.server = target
        self._http = httpx.Client(
            base_url=f"{target.url}/api",
            auth=tuple(target.password.split(":", 1)),
            timeout=PATIENCE,
            trust_env=False,
        )

    def get(self, path):
        return self._send("GET", path)

    def post(self, path, **body):
        client = uuid.uuid4().hex
        token = self.get(f"/csrf-token?client={client}")["token"]
        headers = {"Prefect-Csrf-Client": client, "Prefect-Csrf-Token": token}
        return self._send("POST", path, json=body, headers=headers)

    def start(self, flow, deployment=None, **parameters):
        """What the Run button does. Returns the run's id."""
        found = self.get(f"/deployments/name/{flow}/{deployment or flow}")
        return self.post(f"/deployments/{found['id']}/create_flow_run", parameters=parameters)["id"]

    def settled(self, run_id):
        """The run's state, once it has ended or is suspended."""

        def check():
            state = self.get(f"/flow_runs/{run_id}")["state"]
            return state["type"] not in ("SCHEDULED", "PENDING", "RUNNING") and state

        return eventually(check)

    def task_states(self, run_id, last):
        """Each task's final state by name. They arrive in order, so it waits for the `last` one."""

        def check():
            runs = self.post("/task_runs/filter", flow_runs={"id": {"any_": [run_id]}})
            states = {run["name"]: run["state_name"] for run in runs}
            return states.get(last) in ("Completed", "Cached", "Failed") and states

        return eventually(check)

    def log(self, run_id):
        found = self.post("/logs/filter", logs={"flow_run_id": {"any_": [run_id]}})
        return "\n".join(line["message"] for line in found)

    def artifacts(self, run_id):
        found = self.post("/artifacts/filter", artifacts={"flow_run_id": {"any_": [run_id]}})
        return {artifact["key"]: artifact["data"] for artifact in found}

    def _send(self, method, path, **request):
        while (response := self._http.request(method, path, **request)).status_code == 503:
            time.sleep(0.1)  # SQLite is busy.
        assert response.is_success, response.text
        return response.json()


@contextlib.contextmanager
def serving(root: Path, *arguments: str, cwd: Path | None = None):
    """Run `seedbed serve`, stop it as Ctrl-C does, and check that it leaves no process behind.

    Yields what it printed on starting.
    """
    command = [SEEDBED, "serve", "--workspace", str(root), "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = process.stderr.readline()
                assert line, greeting
                greeting += line
            yield greeting
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 0, rest
    assert "Traceback" not in rest
    assert not [child for child in children if is_alive(child)]


def own_api(root: Path) -> Api:
    """The API of the workspace's running `seedbed serve`."""
    return Api(server.running(Layout(root)))


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_guarded(target: server.Server):
    """The server wants its password and a CSRF token, and lets no other origin read it."""
    login = tuple(target.password.split(":", 1))
    with httpx.Client(base_url=f"{target.url}/api", trust_env=False, timeout=PATIENCE) as http:
        assert http.get("/admin/settings").status_code == 401
        assert http.get("/admin/settings", auth=("seedbed", "guess")).status_code == 401
        assert http.get("/csrf-token?client=a").status_code == 401
        assert http.post("/flows/filter").status_code in (401, 403)
        assert http.post("/flows/filter", auth=login).status_code == 403
        for origin, allowed in (target.url, target.url), ("http://other.invalid", None):
            response = http.get("/admin/settings", auth=login, headers={"Origin": origin})
            assert response.status_code == 200
            assert response.headers.get("access-control-allow-origin") == allowed
