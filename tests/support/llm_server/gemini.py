"""Gemini's generateContent API."""

import json
import re
from base64 import b64encode

from tests.support.llm_server.wire import pieces, text_of

NAMED_EVENTS = False
_OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details."
ERRORS = {
    "rate_limit": (429, "RESOURCE_EXHAUSTED", _OVER_QUOTA),
    "quota": (429, "RESOURCE_EXHAUSTED", _OVER_QUOTA),
    "server_error": (500, "INTERNAL", "An internal error has occurred."),
    "overloaded": (503, "UNAVAILABLE", "The model is overloaded."),
    "bad_key": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
    "unknown_model": (404, "NOT_FOUND", "The model is not found for API version v1beta."),
    "bad_request": (400, "INVALID_ARGUMENT", "Request contains an invalid argument."),
    "no_json_schema": (400, "INVALID_ARGUMENT", "JSON mode is not enabled for this model"),
    "overflow": (400, "INVALID_ARGUMENT", "Input exceeds the maximum number of tokens allowed."),
}


def error(kind, retry_after=None):
    if kind == "blocked":
        return 200, [{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}]
    status, name, message = ERRORS[kind]
    details = []
    if status == 429:
        period = "PerDay" if kind == "quota" else "PerMinute"
        details.append({"violations": [{"quotaId": f"GenerateRequests{period}PerProject"}]})
    if retry_after is not None:
        details.append({"retryDelay": f"{retry_after}s"})
    return status, {
        "error": {"code": status, "message": message, "status": name, "details": details}
    }


def error_event(kind):
    return error(kind)[1]


def read(seen):
    body = seen.body
    seen.model = re.search(r"models/([^:]+)", seen.path)[1]
    seen.system = text_of(body.get("systemInstruction", {}).get("parts"))
    tools = body.get("tools", ())
    seen.tools = [each["name"] for tool in tools for each in tool["functionDeclarations"]]
    seen.schema = body.get("generationConfig", {}).get("responseJsonSchema")
    for content in body["contents"]:
        parts = content["parts"]
        if content["role"] == "model":
            seen.turn += 1
        elif "functionResponse" in parts[0]:
            results = (part["functionResponse"]["response"] for part in parts)
            seen.tool_results += [each.get("output") or json.dumps(each) for each in results]
        else:
            seen.user_texts.append(text_of(parts))


def events(seen, answer):
    so_far = answer.usage and {"promptTokenCount": answer.usage.input_tokens}
    for part in _parts(answer):
        yield _response(seen, answer, [part], None, so_far)
    yield _response(seen, answer, [{"text": ""}], _finish_reason(answer), _usage(answer.usage))


def whole(seen, answer):
    return _response(seen, answer, _parts(answer), _finish_reason(answer), _usage(answer.usage))


def _parts(answer):
    thoughts = [{"text": answer.reasoning, "thought": True}] if answer.reasoning else []
    calls = [{"functionCall": {"name": name, "args": args}} for name, args in answer.calls]
    if calls and answer.reasoning:
        calls[0]["thoughtSignature"] = b64encode(f"sealed:{answer.reasoning}".encode()).decode()
    return [*thoughts, *({"text": piece} for piece in pieces(answer.text)), *calls]


def _response(seen, answer, parts, finish_reason, usage):
    candidate = {"content": {"role": "model", "parts": parts}, "index": 0}
    if finish_reason:
        candidate["finishReason"] = finish_reason
    response = {"candidates": [candidate], "modelVersion": answer.resolved_model or seen.model}
    return response | ({"usageMetadata": usage} if usage else {})


def _finish_reason(answer):
    usual = {"end": "STOP", "length": "MAX_TOKENS", "filtered": "SAFETY"}
    return usual.get(answer.stop, answer.stop)


def _usage(counts):
    return counts and {
        "promptTokenCount": counts.input_tokens,
        "cachedContentTokenCount": counts.cached_input_tokens,
        "candidatesTokenCount": counts.output_tokens - counts.reasoning_tokens,
        "thoughtsTokenCount": counts.reasoning_tokens,
    }
