"""Moving results between files and people: merges and bundles."""
