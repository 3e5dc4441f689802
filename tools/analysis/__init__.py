"""From stored scores to summaries and comparisons."""
