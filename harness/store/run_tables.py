"""Format 1 of an experiment: what was asked, and what the models did."""

TABLES = {
    # The newest row for a key is its value.
    "settings": "key TEXT NOT NULL, value TEXT NOT NULL, created_at TEXT NOT NULL",
    "events": """
        uid TEXT NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL, created_at TEXT NOT NULL""",
    "models": "name TEXT NOT NULL, settings TEXT NOT NULL, created_at TEXT NOT NULL",
    "cases": """
        name TEXT NOT NULL UNIQUE, task_type TEXT NOT NULL, difficulty TEXT, case_group TEXT,
        language TEXT, body TEXT NOT NULL""",
    # Product records, prompts and schemas, each stored once.
    "contents": "digest TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, body TEXT NOT NULL",
    "completions": """
        uid TEXT NOT NULL UNIQUE, model TEXT NOT NULL, case_name TEXT NOT NULL,
        run INTEGER NOT NULL, error_class TEXT, error TEXT,
        input_tokens INTEGER, cached_input_tokens INTEGER, cache_write_tokens INTEGER,
        cache_write_1h_tokens INTEGER, output_tokens INTEGER, reasoning_tokens INTEGER,
        cost_usd REAL, ttfb_ms REAL, ttft_ms REAL, ttlt_ms REAL, resolved_model TEXT,
        searches INTEGER, created_at TEXT NOT NULL""",
    # The bulky part of a completion, kept apart so that resume and aggregation never read it.
    "traces": """
        completion_uid TEXT NOT NULL UNIQUE, response_text TEXT NOT NULL, body TEXT NOT NULL""",
    # One row per billed request. `completion_uid` may name an attempt that never finished.
    "charges": """
        uid TEXT NOT NULL, stage TEXT NOT NULL, model TEXT NOT NULL, completion_uid TEXT,
        input_tokens INTEGER, cached_input_tokens INTEGER, cache_write_tokens INTEGER,
        cache_write_1h_tokens INTEGER, output_tokens INTEGER, reasoning_tokens INTEGER,
        cost_usd REAL, resolved_model TEXT, failed INTEGER NOT NULL, estimated INTEGER NOT NULL,
        batch INTEGER NOT NULL, created_at TEXT NOT NULL""",
    "summaries": "kind TEXT NOT NULL, body TEXT NOT NULL, created_at TEXT NOT NULL",
}

INDEXES = [
    "CREATE INDEX completions_by_cell ON completions (model, case_name, run, error_class)",
]

VIEWS = {
    "current_settings": """
        SELECT key, value FROM settings WHERE id IN (SELECT max(id) FROM settings GROUP BY key)""",
    # An answer outranks a later outage, which a merge can bring.
    "current_completions": """
        SELECT * FROM completions AS attempt WHERE id = (
            SELECT coalesce(max(id) FILTER (WHERE error_class IS NOT 'INFRA'), max(id))
            FROM completions
            WHERE model = attempt.model AND case_name = attempt.case_name AND run = attempt.run
        )""",
    "latest_completions": """
        SELECT model, case_name, run, response_text, error_class, error, input_tokens,
            cached_input_tokens, output_tokens, reasoning_tokens, cost_usd, ttfb_ms, ttft_ms,
            ttlt_ms, resolved_model
        FROM current_completions LEFT JOIN traces ON completion_uid = uid""",
}
