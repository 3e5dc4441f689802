import json

import pytest

from harness.dataset import load_dataset
from harness.errors import BenchError

CASE = {"name": "c1", "query": "a kettle", "task_type": "relevance", "expected": {}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("apps: {shop: {search: {path: p.csv}, hits_per_pag: 5}}", "Did you mean 'hits_per_page'"),
        ("judges: {}", "Did you mean 'judge'"),
        ("run: {timeout: soon}", "run.timeout"),
        ("models:\n  a: {provider: openai}\n  a: {provider: google}", "line 3.*twice"),
        ("run: [", "line 1"),
        ("- a", "top level"),
    ],
)
def test_a_bad_config_names_the_place(workspace, text, message):
    workspace.config_dir.mkdir()
    workspace.config_path.write_text(text)
    with pytest.raises(BenchError, match=rf"bench\.yaml.*{message}"):
        _ = workspace.config


def write_cases(workspace, text):
    workspace.datasets_dir.mkdir(exist_ok=True)
    workspace.dataset_path("cases").write_bytes(text.encode())


def test_line_order_blank_lines_and_a_byte_order_mark_leave_the_digest_alone(workspace):
    lines = [json.dumps(CASE), json.dumps(CASE | {"name": "c2"})]
    write_cases(workspace, "\n".join(lines))
    plain = load_dataset(workspace, "cases").digest
    write_cases(workspace, "\ufeff" + "\r\n\r\n".join(reversed(lines)))
    assert load_dataset(workspace, "cases").digest == plain


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (json.dumps(CASE), "named 'c1' too"),
        (json.dumps(CASE | {"name": "c2", "query": " "}), "query is empty"),
        (json.dumps({"name": "c2"}), "query"),
        ("{", "not valid"),
    ],
)
def test_a_bad_case_is_named_by_line(workspace, second, message):
    write_cases(workspace, f"{json.dumps(CASE)}\n{second}")
    with pytest.raises(BenchError, match=f"line 2.*{message}"):
        load_dataset(workspace, "cases")


@pytest.mark.parametrize("name", ["../outside", "a/b", "", ".hidden", "ratings"])
def test_an_experiment_name_stays_inside_results(workspace, name):
    with pytest.raises(BenchError):
        workspace.experiment_path(name)
