"""Format 1 of an experiment: what the judges said, and the scores that follow from it."""

TABLES = {
    # One answer of an LLM judge about one trace. `facts` is null when it was of no use: `fault`
    # classes the failure and `reason` words it. `request_digest` covers the prompt and schema.
    "judgments": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, judge TEXT NOT NULL, metric TEXT NOT NULL,
        request_digest TEXT NOT NULL, facts TEXT, fault TEXT, reason TEXT, reasoning TEXT, raw TEXT,
        resolved_model TEXT, input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL,
        created_at TEXT NOT NULL""",
    # One judge's score for one trace, computed by code from the facts that it found. `basis` is a
    # digest of the metric version and the settings behind it, so a stale verdict is known as such.
    # `flipped` says whether the judge's first two answers disagreed on the pass.
    "verdicts": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, judge TEXT NOT NULL, metric TEXT NOT NULL,
        metric_version TEXT NOT NULL, basis TEXT, judgment_uid TEXT, score REAL, passed INTEGER,
        fault TEXT, reason TEXT, axes TEXT, workings TEXT, flipped INTEGER,
        self_judged INTEGER NOT NULL DEFAULT 0, created_at TEXT NOT NULL""",
    # A panel's score for one cell. A null score has its `reason`. `by_judge` holds each judge's
    # corrected score, and is null where the score doesn't depend on which of them graded.
    "scores": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, panel TEXT NOT NULL, metric TEXT NOT NULL,
        track TEXT NOT NULL, metric_version TEXT NOT NULL, metrics_version TEXT NOT NULL,
        score REAL, passed INTEGER, reason TEXT, axes TEXT, by_judge TEXT,
        created_at TEXT NOT NULL""",
    # A person's grade for one trace: a score, a pass, or both. The newest counts.
    "labels": """
        uid TEXT NOT NULL, completion_uid TEXT NOT NULL, score REAL, passed INTEGER,
        created_at TEXT NOT NULL""",
    # One row for each step in the life of a job on a provider's batch API, which `tag` names.
    "batches": """
        uid TEXT NOT NULL, tag TEXT NOT NULL, judge TEXT NOT NULL, state TEXT NOT NULL,
        job_id TEXT, requests TEXT, estimate_usd REAL, created_at TEXT NOT NULL""",
}

INDEXES = [
    "CREATE INDEX judgments_by_trace ON judgments (completion_uid, judge)",
    "CREATE INDEX verdicts_by_trace ON verdicts (completion_uid, judge)",
    "CREATE INDEX scores_by_trace ON scores (completion_uid, panel)",
]

VIEWS = {
    # The last word of every judge that ever graded a cell.
    "newest_verdicts": """
        SELECT cell.model, cell.case_name, cell.run, verdict.*, judgment.facts, judgment.reasoning
        FROM current_completions AS cell
        JOIN verdicts AS verdict ON verdict.completion_uid = cell.uid
        LEFT JOIN judgments AS judgment ON judgment.completion_uid = cell.uid
            AND judgment.judge = verdict.judge AND judgment.uid = verdict.judgment_uid
        WHERE verdict.id = (
            SELECT max(id) FROM verdicts WHERE completion_uid = cell.uid AND judge = verdict.judge
        )""",
    # Those of the current panel. '(code)' signs the verdicts of metrics that need no judge.
    "current_verdicts": """
        SELECT * FROM newest_verdicts WHERE judge = '(code)' OR judge IN (
            SELECT member.value
            FROM current_settings AS setting, json_each(setting.value, '$.judges') AS member
            WHERE setting.key = 'panel'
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
