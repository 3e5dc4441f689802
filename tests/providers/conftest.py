import pytest

from tests.support.llm_server import PROTOCOLS, LLMServer


@pytest.fixture
def server():
    with LLMServer() as running:
        yield running


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param
