"""Serve until stopped. The first line printed is the URL."""

import argparse
import asyncio
import pkgutil

from tests.support.llm_server import LLMServer, default_script, with_faults

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--delay", type=float, default=0, help="seconds before each answer")
parser.add_argument("--faults", type=float, default=0, help="share of requests that fail")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--script", type=pkgutil.resolve_name, default=default_script)
options = parser.parse_args()

script = with_faults(options.script, options.faults, options.seed)
server = LLMServer(script, options.delay, keep_requests=False)
asyncio.run(server.serve(options.port, lambda: print(server.url, flush=True)))
