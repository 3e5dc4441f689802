"""From a shop's records, in whatever shape it keeps them, to Products."""
