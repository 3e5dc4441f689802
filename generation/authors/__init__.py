"""Who drafts cases: templates that need no model, or an LLM."""
