"""Retryable cached Prefect tasks."""

from seedbed.tasks.settings import apply_defaults

# Prefect reports its first import, so this cannot wait for a call.
apply_defaults()
