import pytest


@pytest.fixture
def metals(workspace):
    """A grown list. Its 20 suggestions are the other nine metals, then terms that are none."""
    grown = workspace.lists.define(
        "metals", corpus="planted", seeds=["iron", "Copper", "zinc"], top=20
    )
    grown.grow("run-1")
    return grown


@pytest.fixture
def status():
    """The status of each term of a list."""
    return lambda of: dict(of.terms().select("term", "status").rows())


@pytest.fixture
def approved():
    """The aliases of each approved entry of a list, by its name."""
    return lambda of: dict(of.entries().filter("approved").select("name", "aliases").rows())
