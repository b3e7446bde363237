"""Every option, defined once for the CLI, the run forms and the API."""
