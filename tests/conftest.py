"""Fixtures for every test folder."""

import shutil
from pathlib import Path

import pytest

from seedbed import Workspace


@pytest.fixture(scope="session")
def planted_files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of text behind the corpus "planted". Copy it before changing it."""
    from planted import write_corpus

    folder = tmp_path_factory.mktemp("planted")
    write_corpus(folder)
    return folder


@pytest.fixture(scope="session")
def planted_workspace(tmp_path_factory: pytest.TempPathFactory, planted_files: Path) -> Workspace:
    """A workspace with the corpus "planted", shared by all tests: only for those that read."""
    workspace = Workspace(tmp_path_factory.mktemp("shared") / "workspace")
    workspace.index("planted", planted_files)
    return workspace


@pytest.fixture
def workspace(tmp_path: Path, planted_workspace: Workspace) -> Workspace:
    """A test's own copy of the workspace with the corpus "planted"."""
    shutil.copytree(planted_workspace.layout.root, tmp_path / "workspace", symlinks=True)
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def seedbed_cli(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, on the `workspace` fixture's folder.

    Returns (status, stdout, stderr).
    """
    from seedbed.cli.app import run

    monkeypatch.setenv("SEEDBED_WORKSPACE", str(tmp_path / "workspace"))

    def call(*arguments: object) -> tuple[int, str, str]:
        status = run([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return call
