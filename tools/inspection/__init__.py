"""Looking into an experiment: how far it is, and what happened on one case."""
