# Ratings from benchmark results that others reported: see docs/ratings.md.
# Keys left out keep the built-in benchmarks and recipes, in tools/ratings/defaults.yaml.
format_version: 1
models: {}
