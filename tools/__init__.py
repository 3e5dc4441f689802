"""Everything above the stages: statistics, decisions, the board, ratings and the CLI."""
