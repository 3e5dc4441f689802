"""The generate stage: a catalog in, a dataset of grounded cases out."""
