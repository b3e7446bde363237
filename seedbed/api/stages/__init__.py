"""The stages that turn ingested text into an index."""
