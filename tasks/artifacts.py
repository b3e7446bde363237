"""Pages that a run leaves in the Prefect UI."""

from prefect.artifacts import create_markdown_artifact

from seedbed.storage.layout import safe_id
from seedbed.tasks import markdown


def publish(subject: str, kind: str, title: str, *blocks: markdown.Block) -> None:
    """Attach a page to the current run, under the key `<subject>-<kind>`.

    The UI keeps a key's pages together as its history. Blocks are frames, which become tables,
    plain strings, which are escaped, and what `markdown` and `plots` return.
    """
    create_markdown_artifact(
        markdown.render(*blocks),
        key=f"{safe_id(subject).replace('_', '-').lstrip('-')}-{kind}",
        description=markdown.text(title),
    )
