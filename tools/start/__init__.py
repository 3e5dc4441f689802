"""Setting up a workspace."""
