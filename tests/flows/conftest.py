"""Real Prefect servers: one for flows that run in the test's process, and `seedbed serve`."""

import atexit
import os
import shutil
import tempfile

import pytest

# Before Prefect is imported: no test may see the developer's own profile, or reach their server.
for _name in [name for name in os.environ if name.startswith(("PREFECT_", "SEEDBED_DASK"))]:
    del os.environ[_name]
os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="prefect-home-")
os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)

from serving import Api  # noqa: E402

from seedbed.deployments import server  # noqa: E402
from seedbed.storage.layout import Layout  # noqa: E402


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory):
    with server.temporary(Layout(tmp_path_factory.mktemp("server"))) as started:
        started.wait()
        yield started


@pytest.fixture
def api(_shared_server, monkeypatch):
    """Makes commands use one shared server, as they would a user's own, and reads from it."""
    from prefect.settings import temporary_settings

    monkeypatch.setenv("PREFECT_API_URL", f"{_shared_server.url}/api")
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", _shared_server.password)
    with temporary_settings({"api.auth_string": _shared_server.password}):
        yield Api(_shared_server)


@pytest.fixture
def texts(tmp_path, planted_files):
    """A test's own copy of the planted corpus's files."""
    return shutil.copytree(planted_files, tmp_path / "texts")


@pytest.fixture
def add_metal():
    """Adds a file in which a new metal is used just as the planted ones are."""

    def add(folder, metal):
        sentences = [
            line.replace("nickel", metal)
            for file in sorted(folder.glob("metals-*"))
            for line in file.read_text().splitlines()
            if "nickel" in line
        ]
        draft = folder.with_name("draft.txt")  # A scheduled run must not see half of it.
        draft.write_text("\n\n".join(sentences))
        draft.rename(folder / f"{metal}.txt")

    return add
