"""The sections of config/bench.yaml."""
