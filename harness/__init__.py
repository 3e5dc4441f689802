"""What every stage stands on: records, config, storage, search and providers."""
