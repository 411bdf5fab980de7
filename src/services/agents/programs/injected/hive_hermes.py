"""Runs Hermes's own command line inside Hermes's own Python.

As released, Hermes takes a prompt only as an argument, which is too short for a diff. It prints no events, has no
read-only tool set, and exits 0 after many failures. This adds the prompt from stdin, a tool set that only reads, and
events from Hermes's plugin hooks. With the one argument --check, it only loads the parts of Hermes that it needs.
"""

from __future__ import annotations

import json
import os
import sys
from typing import Any

HOOKS = {
    "pre_tool_call": ["tool_name", "args"],
    "post_tool_call": ["tool_name", "args", "status", "error_message"],
    "post_api_request": ["model", "usage", "finish_reason"],
    "api_request_error": ["status_code", "error"],
}
RESULT = [
    "final_response",
    "completed",
    "failed",
    "partial",
    "error",
    "turn_exit_reason",
    "estimated_cost_usd",
    "cost_status",
]
# Hermes gives up after three tries, within seconds. Hive ends the retries by time instead.
MIN_TRIES = 10

events = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
only_check = sys.argv[1:] == ["--check"]
# Hermes reads its arguments while it is being imported.
sys.argv = ["hermes", *sys.argv[1:], "--query=" + sys.stdin.buffer.read().decode("utf-8")]

# ruff: noqa: E402
from hermes_cli.main import main
from hermes_cli.plugins import PluginContext, PluginManifest, get_plugin_manager
from run_agent import AIAgent
from toolsets import create_custom_toolset

create_custom_toolset("hive-read", "Read and search files", ["read_file", "search_files"])


def emit(kind: str, source: dict[str, Any], keys: list[str]) -> None:
    fields = {key: source[key] for key in keys if source.get(key) is not None}
    events.write(json.dumps({"type": kind, **fields}, default=str) + "\n")
    events.flush()


def observed(agent: Any, *args: Any, **kwargs: Any) -> Any:
    AIAgent.run_conversation = run_conversation  # A subagent's result is not the turn's.
    agent._api_max_retries = max(getattr(agent, "_api_max_retries", 0), MIN_TRIES)
    context = PluginContext(PluginManifest(name="hive"), get_plugin_manager())
    for hook, keys in HOOKS.items():
        context.register_hook(hook, lambda hook=hook, keys=keys, **event: emit(hook, event, keys))
    emit("session", vars(agent), ["session_id"])
    result = run_conversation(agent, *args, **kwargs)
    emit("session", vars(agent), ["session_id"])  # Compressing the context starts a new session.
    emit("result", result, RESULT)
    return result


run_conversation, AIAgent.run_conversation = AIAgent.run_conversation, observed
sys.exit(0 if only_check else main())
