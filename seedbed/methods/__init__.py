"""The algorithms: arrays and frames in, arrays and frames out."""
