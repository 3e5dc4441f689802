# For a table flattened from the llm-leaderboard project's per-model benchmark files.
scale: fraction
columns:
  model: model_id
  benchmark: benchmark_id
  value: score
  source_kind: is_self_reported
  source_url: source
  publisher: organization
values:
  source_kind: {"true": vendor, "false": third_party}
benchmarks:
  # The table has one id for GPQA. Recent models report Diamond, and some older ones the main set.
  gpqa: gpqa-diamond
  "humanity's-last-exam": hle
constants:
  # The table dates models, not results. Put the day that your copy was taken.
  observed: 2025-10-16
