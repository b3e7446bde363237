"""The saved progress of long runs. It is disposable: without it, a run starts over."""

from pathlib import Path

from seedbed.storage import atomic
from seedbed.storage.layout import Layout, safe_id


class Checkpoint:
    """One file for each subject, so that abandoned runs do not pile up.

    `key` stands for all the run's inputs. Progress that was saved under another key is not used.
    """

    def __init__(self, layout: Layout, subject: str, key: str) -> None:
        self._layout = layout
        self._header = f"{key}\n".encode()
        self.path: Path = layout.cache / "checkpoints" / safe_id(subject)

    def load(self) -> bytes | None:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return None
        return content[len(self._header) :] if content.startswith(self._header) else None

    def save(self, content: bytes) -> None:
        atomic.write(self.path, self._header + content, self._layout.scratch())

    def drop(self) -> None:
        self.path.unlink(missing_ok=True)
