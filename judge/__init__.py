"""The judge stage: stored traces in, verdicts and scores out."""
