"""Retryable cached Prefect tasks."""
