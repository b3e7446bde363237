"""The format promise: a workspace that any version wrote opens whole."""

import json
import tarfile

import pytest
from format_fixture import FORMATS, fingerprint

from seedbed import Workspace
from seedbed.storage import views
from seedbed.storage.layout import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_workspace_opens_whole(version, tmp_path):
    with tarfile.open(FORMATS / f"{version}.tar.xz") as archive:
        archive.extraction_filter = lambda member, _: member  # Early 3.11 has no `filter=`.
        archive.extractall(tmp_path)
    workspace = Workspace(tmp_path / "workspace")

    with workspace.connect() as connection:
        for view, (columns, rows) in json.loads((tmp_path / "views.json").read_text()).items():
            assert fingerprint(connection, view, columns) == rows, view
        for relation in views.relations():  # Those added since, too.
            connection.sql(f"FROM {relation.name}").fetchall()

    things = workspace.lists["things"]
    first = workspace.sql("FROM list_terms WHERE status = 'suggested' AND rank = 1")["term"].item()
    assert first in workspace.corpus("planted").expand(things.definition.seeds, top=20)["term"]
    things.judge(reject=[first])
    assert things.grow().size == 8
    terms = things.terms()["term"]
    assert "São Tomé" in terms
    assert first not in terms
