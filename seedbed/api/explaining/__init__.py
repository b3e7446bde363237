"""Why a term is in a list, or is not."""
