"""A chat application under real instrumentations, exporting with OpenTelemetry's own exporter.

python -m tests.support.instrumented_app INSTRUMENTATION...

The model and the endpoint come from ANTHROPIC_BASE_URL and OTEL_EXPORTER_OTLP_ENDPOINT. For each instrumentation, one
user has one conversation of two turns in the cohort `winter=verify`, and complains in the second.
"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from tests.support.conversations import COMPLAINT
from tests.support.standin import KEY

INSTRUMENTATIONS = {
    "opentelemetry": "opentelemetry.instrumentation.genai.anthropic",
    "openinference": "openinference.instrumentation.anthropic",
    "openllmetry": "opentelemetry.instrumentation.anthropic",
}
SYSTEM = "You help with a parser."


def run_app(endpoint, *instrumentations, **variables):
    """Returns what the application wrote to stderr, which is where the exporter reports a refusal."""
    own = {"ANTHROPIC_API_KEY": KEY, "OTEL_EXPORTER_OTLP_ENDPOINT": endpoint, **variables}
    command = [sys.executable, "-m", __name__, *instrumentations]
    done = subprocess.run(command, env=os.environ | own, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def chat(name):
    import anthropic
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor

    provider, named = TracerProvider(), name != "opentelemetry"
    # One span to an export makes the root, which alone has the user and the cohort, come after the model's call.
    provider.add_span_processor(
        (BatchSpanProcessor if name == "openllmetry" else SimpleSpanProcessor)(OTLPSpanExporter())
    )
    instrumentor = import_module(INSTRUMENTATIONS[name]).AnthropicInstrumentor()
    instrumentor.instrument(tracer_provider=provider)
    identity = {"user.id": f"user-of-{name}", "assignments.winter": "verify"}
    client, messages = anthropic.Anthropic(), []
    for said in (f"Fix the test for {name}.", COMPLAINT):
        with provider.get_tracer("app").start_as_current_span("POST /chat", attributes=identity) as span:
            if named:
                span.set_attribute("session.id", name)
            messages.append({"role": "user", "content": said})
            reply = client.messages.create(model="claude-haiku-5-5", max_tokens=100, system=SYSTEM, messages=messages)
            messages.append({"role": "assistant", "content": reply.content[-1].text})
    instrumentor.uninstrument()
    provider.shutdown()


if __name__ == "__main__":
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "SPAN_ONLY"
    for each in sys.argv[1:]:
        chat(each)
