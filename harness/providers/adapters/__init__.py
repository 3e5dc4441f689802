"""One adapter per wire protocol. Each imports its SDK, so none is imported until it is used."""
