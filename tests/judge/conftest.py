import pytest

from tests.support.judging import fair_judge
from tests.support.llm_server import LLMServer


@pytest.fixture
def judge_server():
    with LLMServer(fair_judge) as server:
        yield server
