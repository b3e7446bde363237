"""The servers that seedbed starts: who may use them, and that they end with their command."""

import contextlib
import socket
import sqlite3
import stat
import subprocess
import sys

import psutil
import pytest
from serving import PREFECT, SEEDBED, assert_guarded, eventually, is_alive

from seedbed.deployments import server
from seedbed.errors import SeedbedError
from seedbed.options.serve import ServeOptions


def test_a_temporary_server_refuses_strangers(api):
    assert_guarded(api.server)


def test_the_password_and_the_history_are_private(api):
    folder = api.server.log.parent

    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert stat.S_IMODE((folder / "password").stat().st_mode) == 0o600


def test_a_server_reports_no_usage(api):
    assert api.get("/admin/settings")["server"]["analytics_enabled"] is False


def test_prefects_migrations_give_the_packaged_database(api, tmp_path):
    """If this fails after a change of Prefect's version, dump the database again."""
    command = [PREFECT, "server", "database", "upgrade", "--yes"]
    environment = {"PREFECT_HOME": str(tmp_path), "DO_NOT_TRACK": "1"}
    subprocess.run(command, env=environment, check=True, cwd=tmp_path)

    assert tables(api.server.log.with_name("prefect.db")) == tables(tmp_path / "prefect.db")


def tables(file):
    """Each table's columns, and each index. Constraints come in no fixed order."""
    query = """
        SELECT m.name, c.name, c.type, c."notnull", c.dflt_value
        FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2
    """
    with contextlib.closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as database:
        return database.execute(query).fetchall()


def test_a_killed_command_leaves_no_server(workspace):
    command = [SEEDBED, "serve", "--port", "0", "--workspace", workspace.layout.root]
    with subprocess.Popen(command) as process:
        try:
            children = eventually(
                lambda: server.running(workspace.layout) and psutil.Process(process.pid).children()
            )
        finally:
            process.kill()

    eventually(lambda: not any(map(is_alive, children)))
    assert server.running(workspace.layout) is None


def test_a_taken_port_is_a_message(tmp_path):
    with socket.create_server((server.HOST, 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [SEEDBED, "serve", "--port", port, "--workspace", tmp_path]
        result = subprocess.run(command, capture_output=True, text=True)

    assert result.returncode == 2
    assert (
        result.stderr
        == f"error: Port {port} is taken by another program. Pick another with --port.\n"
    )


@pytest.mark.parametrize(
    ("options", "hint"),
    [({"cron": "daily at six"}, "--cron"), ({"timezone": "Mars/Olympus"}, "--timezone")],
)
def test_a_bad_schedule_is_a_message(options, hint):
    from seedbed.deployments.served import schedules

    with pytest.raises(SeedbedError, match=hint):
        schedules(ServeOptions(**options))


def test_a_flow_imported_after_prefect_still_gets_the_defaults(tmp_path):
    script = """
import prefect.settings
import seedbed.flows.index
settings = prefect.settings.get_current_settings()
assert not settings.server.analytics_enabled
assert settings.server.api.csrf_protection_enabled
assert settings.server.api.cors_allowed_origins != "*"
assert settings.server.api.auth_string
assert settings.server.api.auth_string == settings.api.auth_string
"""
    environment = {"PREFECT_HOME": str(tmp_path), "DO_NOT_TRACK": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, cwd=tmp_path)
