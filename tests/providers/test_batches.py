import pytest

from harness.clock import now
from harness.completion import ErrorClass
from harness.errors import WorkRemains
from harness.providers.batch.jobs import BatchJobs
from harness.providers.faults import ModelStopped
from harness.providers.types import Request, Stop, UserMessage
from harness.usage import Usage
from tests.support.llm_server import Answer, Failure
from tests.support.model_calls import PRICE, spec_of, with_clients

SCHEMA = {"type": "object", "properties": {"about": {"type": "string"}}}


def asking(*names):
    return {name: Request("Judge.", [UserMessage(name)], schema=SCHEMA) for name in names}


@pytest.fixture
def call(server, protocol):
    """Calls one method of BatchJobs with a new client, as a later command would."""
    spec = spec_of(server.entry(protocol, price=PRICE | {"batch": {"input": 1, "output": 5}}))
    return lambda method, *arguments: with_clients(
        lambda clients: getattr(BatchJobs(clients.get(spec)), method)(*arguments)
    )


def test_a_job_is_submitted_polled_and_collected_at_batch_prices(server, call):
    replies = {
        "long": Failure("overflow"),
        "busy": Failure("rate_limit"),
        "blocked": Answer("So", stop="filtered"),
        "cut": Answer('{"about": "', stop="length"),
    }
    server.script = lambda seen: replies.get(seen.query, Answer(f'{{"about": "{seen.query}"}}'))
    server.batches.ended = False

    job = call("submit", asking("one", "two", *replies), "tag-1")
    assert not call("poll", job).ended
    server.batches.ended = True
    assert call("poll", job).ended
    results = call("collect", job)

    assert all(seen.schema and seen.system == "Judge." for seen in server.requests)
    for name in ("one", "two"):
        turn, fault, charge = results[name]
        assert (turn.text, fault) == (f'{{"about": "{name}"}}', None)
        assert (turn.usage, turn.resolved_model) == (Usage(1000, output_tokens=100), "fake-1")
        assert (charge.cost_usd, charge.batch) == (pytest.approx(0.0015), True)
    assert results["cut"].turn.stop == Stop.LENGTH
    assert {name: each.fault.error_class for name, each in results.items() if each.fault} == {
        "long": ErrorClass.CONTEXT_OVERFLOW,
        "busy": ErrorClass.INFRA,
        "blocked": ErrorClass.FILTERED,
    }
    assert (results["long"].charge, results["blocked"].charge.failed) == (None, True)


def test_a_submission_in_doubt_is_not_repeated_and_can_be_found(server, call):
    since = now()
    call("submit", asking("x", "y"), "another-tag")
    assert call("find", "tag-1", since, ["a", "b"]) is None

    server.batches.lose_receipts = 1
    with pytest.raises(WorkRemains, match="Run the command again"):
        call("submit", asking("a", "b"), "tag-1")

    assert len(server.batches.jobs) == 2
    assert set(call("collect", call("find", "tag-1", since, ["a", "b"]))) == {"a", "b"}


@pytest.mark.parametrize("protocol", ["anthropic"])
def test_an_untagged_job_cannot_be_recognised_until_it_ends(server, call):
    server.batches.ended = False
    job = call("submit", asking("a", "b"), "tag-1")
    with pytest.raises(WorkRemains, match="still running"):
        call("find", "tag-1", now(), ["a", "b"])
    assert call("find", "tag-1", now(), ["a", "b"], [job]) is None


def test_a_job_that_the_provider_has_lost_says_so(call, protocol):
    with pytest.raises(ModelStopped, match="has lost this job"):
        call("poll", "batches/gone" if protocol == "google" else "gone")


def split(entry, requests):
    async def work(clients):
        return BatchJobs(clients.get(spec_of(entry))).split(requests)

    return with_clients(work)


def test_jobs_keep_within_the_providers_size(server):
    large = Request("Judge.", [UserMessage("x" * 7_000_000)])
    parts = split(server.entry("google"), dict.fromkeys("abcde", large))
    assert [list(part) for part in parts] == [["a", "b"], ["c", "d"], ["e"]]


def test_jobs_keep_within_the_providers_count(server):
    small = Request("", [UserMessage("x")])
    parts = split(server.entry("openai"), dict.fromkeys(map(str, range(50_001)), small))
    assert [len(part) for part in parts] == [50_000, 1]
