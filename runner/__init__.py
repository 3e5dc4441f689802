"""The run stage: every model through the search loop on every case."""
