"""Format 1 of an experiment: what the judges said, and the scores that follow from it."""

TABLES = {
    # One answer of an LLM judge. `facts` is null when it was unusable, and `reason` says why.
    "judgments": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, judge TEXT NOT NULL, metric TEXT NOT NULL,
        request_digest TEXT NOT NULL, facts TEXT, reason TEXT, reasoning TEXT, raw TEXT,
        resolved_model TEXT, input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL,
        created_at TEXT NOT NULL""",
    # One judge's score for one trace, computed by code from the facts that it found.
    "verdicts": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, judge TEXT NOT NULL, metric TEXT NOT NULL,
        metric_version TEXT NOT NULL, judgment_uid TEXT, score REAL, passed INTEGER, reason TEXT,
        axes TEXT, facts TEXT, workings TEXT, self_judged INTEGER NOT NULL DEFAULT 0,
        created_at TEXT NOT NULL""",
    # A panel's score for one cell. A null score has its `reason`.
    "scores": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, panel TEXT NOT NULL, metric TEXT NOT NULL,
        track TEXT NOT NULL, metric_version TEXT NOT NULL, metrics_version TEXT NOT NULL,
        score REAL, passed INTEGER, reason TEXT, axes TEXT, by_judge TEXT,
        created_at TEXT NOT NULL""",
    # A person's grade for one trace.
    "labels": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, score REAL NOT NULL, passed INTEGER,
        created_at TEXT NOT NULL""",
}

INDEXES = [
    "CREATE INDEX judgments_by_trace ON judgments (completion_uid, judge)",
    "CREATE INDEX verdicts_by_trace ON verdicts (completion_uid, judge)",
    "CREATE INDEX scores_by_trace ON scores (completion_uid, panel)",
]

VIEWS = {
    "current_verdicts": """
        SELECT cell.model, cell.case_name, cell.run, verdict.*
        FROM current_completions AS cell JOIN verdicts AS verdict
            ON verdict.completion_uid = cell.uid
        WHERE verdict.id = (
            SELECT max(id) FROM verdicts WHERE completion_uid = cell.uid AND judge = verdict.judge
        )""",
    "current_scores": """
        SELECT cell.model, cell.case_name, cell.run, scores.*
        FROM current_completions AS cell JOIN scores ON scores.id = (
            SELECT max(id) FROM scores WHERE completion_uid = cell.uid AND panel = (
                SELECT json_extract(value, '$.id') FROM current_settings WHERE key = 'panel'
            )
        )""",
    "latest_scores": """
        SELECT model, case_name, run, metric, score, passed, metrics_version FROM current_scores""",
}
