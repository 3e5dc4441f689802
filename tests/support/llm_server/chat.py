"""Chat Completions."""

from tests.support.llm_server.wire import as_text, halves, pieces, text_of

NAMED_EVENTS = False
ERRORS = {
    "rate_limit": (429, "requests", "rate_limit_exceeded", "Rate limit reached for requests."),
    "quota": (429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "server_error": (500, "server_error", None, "The server had an error."),
    "overloaded": (503, "server_error", "server_is_overloaded", "The server is overloaded."),
    "bad_key": (401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided."),
    "unknown_model": (404, "invalid_request_error", "model_not_found", "The model does not exist."),
    "bad_request": (400, "invalid_request_error", "unsupported_value", "Unsupported parameter."),
    "no_json_schema": (400, "invalid_request_error", None, "This response_format is unavailable."),
    "overflow": (400, "invalid_request_error", "context_length_exceeded", "Input is too large."),
    "blocked": (400, "invalid_request_error", "content_filter", "The prompt was filtered."),
}


def error(kind, retry_after=None):
    status, error_type, code, message = ERRORS[kind]
    return status, {"error": {"message": message, "type": error_type, "param": None, "code": code}}


def error_event(kind):
    return error(kind)[1]


def read(seen):
    body = seen.body
    seen.model = body["model"]
    seen.tools = [tool["function"]["name"] for tool in body.get("tools", ())]
    seen.schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
    for message in body["messages"]:
        role, text = message["role"], text_of(message.get("content"))
        if role in ("system", "developer"):
            seen.system = text
        elif role == "assistant":
            seen.turn += 1
        else:
            (seen.user_texts if role == "user" else seen.tool_results).append(text)


def events(seen, answer):
    head = _head(seen, answer, "chat.completion.chunk")

    def chunk(delta, finish_reason=None):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk({"role": "assistant", "content": ""})
    for piece in pieces(answer.reasoning):
        yield chunk({"reasoning_content": piece})
    for piece in pieces(answer.text):
        yield chunk({"content": piece})
    for index, (name, arguments) in enumerate(answer.calls):
        yield chunk({"tool_calls": [{"index": index, **_call(seen, index, name, "")}]})
        for half in halves(arguments):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": half}}]})
    yield chunk({}, _finish_reason(answer))
    if answer.usage and seen.body.get("stream_options", {}).get("include_usage"):
        yield head | {"choices": [], "usage": usage(answer.usage, "prompt", "completion")}
    yield b"data: [DONE]\n\n"


def whole(seen, answer):
    message = {"role": "assistant", "content": answer.text or None}
    if answer.calls:
        message["tool_calls"] = [
            _call(seen, index, *call) for index, call in enumerate(answer.calls)
        ]
    return _head(seen, answer, "chat.completion") | {
        "choices": [{"index": 0, "message": message, "finish_reason": _finish_reason(answer)}],
        "usage": answer.usage and usage(answer.usage, "prompt", "completion"),
    }


def usage(counts, sent, received):
    return {
        f"{sent}_tokens": counts.input_tokens,
        f"{sent}_tokens_details": {
            "cached_tokens": counts.cached_input_tokens,
            "cache_write_tokens": counts.cache_write_tokens,
        },
        f"{received}_tokens": counts.output_tokens,
        f"{received}_tokens_details": {"reasoning_tokens": counts.reasoning_tokens},
        "total_tokens": counts.input_tokens + counts.output_tokens,
    }


def _head(seen, answer, kind):
    model = answer.resolved_model or seen.model
    return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": model}


def _call(seen, index, name, arguments):
    function = {"name": name, "arguments": as_text(arguments)}
    return {"id": f"call_{seen.turn}_{index}", "type": "function", "function": function}


def _finish_reason(answer):
    usual = {"end": "tool_calls" if answer.calls else "stop", "filtered": "content_filter"}
    return usual.get(answer.stop, answer.stop)
