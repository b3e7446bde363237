"""The planted categories, with words that have two senses and words that are rare."""

import shutil

import pytest

from seedbed import Workspace

# Each borrows the sentences of some planted terms.
_BORROWED = {"mercury": ["nickel"], "Mercury": ["Oslo"], "orange": ["plum", "oboe"]}
_RARE = "We heard of Zorbium today.\n\nThey spoke of the far side of the moon at length."


@pytest.fixture(scope="session")
def senses_workspace(tmp_path_factory, planted_files):
    folder = tmp_path_factory.mktemp("senses")
    texts = shutil.copytree(planted_files, folder / "texts")
    lines = [line for file in sorted(texts.iterdir()) for line in file.read_text().splitlines()]
    for number, (word, terms) in enumerate(_BORROWED.items()):
        own = [line.replace(term, word) for term in terms for line in lines if term in line]
        (texts / f"senses-{number}.txt").write_text("\n\n".join(own))
    (texts / "rare.txt").write_text(_RARE)
    workspace = Workspace(folder / "workspace")
    workspace.index("planted", texts, min_count=3)
    return workspace


@pytest.fixture
def corpus(senses_workspace):
    return senses_workspace.corpus("planted")


@pytest.fixture
def workspace(tmp_path, senses_workspace):
    return Workspace(shutil.copytree(senses_workspace.layout.root, tmp_path / "workspace", True))
