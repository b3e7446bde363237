"""Prefect flows."""

import seedbed.tasks  # noqa: F401  Its settings must be in place before a flow imports Prefect.
