"""The server, schedules and deployments."""
