"""One of a config's prompts on one of its providers."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from assay.evaluation.cases import Case
from assay.evaluation.checks.base import ConfigOutput, as_printed, compact_json
from assay.evaluation.checks.structure import NotJson, parse_json
from assay.evaluation.promptfoo.cases import ConfigCase
from assay.evaluation.promptfoo.http import HttpProvider
from assay.evaluation.promptfoo.nunjucks import Variables, render_within, with_env
from assay.evaluation.promptfoo.prompts import ConfigPrompt, as_messages, is_named
from assay.evaluation.promptfoo.providers import ABOUT_THE_PROMPT, ECHO, ConfigProvider, request_fields
from assay.evaluation.results import Output
from assay.evaluation.session import ForgivingSession
from assay.evaluation.targets import Unsupported
from assay.evaluation.turns import turns
from assay.llm.calls import Reply, Request
from assay.llm.gateway import Gateway, Session

_NO_OPTIONS = ConfigCase()


@dataclass(frozen=True)
class ConfigTarget:
    prompt: ConfigPrompt
    provider: ConfigProvider
    env: Any
    gateway: Gateway | None
    """For a provider with an address of its own."""
    http: HttpProvider | None

    def takes(self, case: Case) -> bool:
        test, provider = _config_case(case).test, self.provider
        # A model from the command line has no id, and stands in for any provider.
        on_provider = not provider.id or is_named((provider.id, provider.label), test.providers)
        return on_provider and is_named(self.prompt.names, test.prompts)

    def request(self, case: Case, sample: int) -> Request:
        system, history = as_messages(self._text(case))
        if case.user:  # The prompt is the system prompt, and the conversation follows it.
            system = "\n\n".join(filter(None, [system, *(each.content for each in history)]))
            history = turns(case.messages)
        if not any(turn.content.strip() for turn in history):
            raise Unsupported("the prompt is empty; check the names of its variables")
        config = ({} if self.http else self.provider.config) | self.prompt.config
        for name in config.keys() & ABOUT_THE_PROMPT:
            config[name] = render_within(config[name], with_env(case.variables, self.env))
        return Request(
            role="runner",
            system=system,
            history=history,
            provider=self.provider.provider,
            model=self.provider.model,
            sample=sample,
            scope=case.replies,
            is_continued=case.user is not None,
            **request_fields(config),
        )

    def run(self, session: Session, case: Case, sample: int) -> Output:
        if output := self._without_a_call(case):
            return output
        if self.http:
            return self.http.answer(self._http_variables(case)).model_copy(update={"prompt": self._text(case)})
        if self.gateway and isinstance(session, ForgivingSession):
            session = session.through(self.gateway)
        request = self.request(case, sample)
        reply = session.reply(request)
        return ConfigOutput.of(reply, checked=_as_checked(request, reply), prompt=self._text(case))

    def calls(self, case: Case, sample: int) -> list[Request]:
        if self._without_a_call(case):
            return []
        if self.http:
            self.http.request(self._http_variables(case))  # It costs nothing, but may still be unsupported.
            return []
        return [self.request(case, sample)]

    def _without_a_call(self, case: Case) -> Output | None:
        if (own := _config_case(case)).test.provider_output is not None and not own.unsupported:
            return Output(text=as_printed(own.test.provider_output))
        if self.provider.unsupported:
            raise Unsupported(self.provider.unsupported)
        if self.provider.id != ECHO:
            return None
        text = self._text(case)
        return ConfigOutput(text=text, checked=text, prompt=text)

    def _http_variables(self, case: Case) -> Variables:
        """In a whole conversation, `prompt` is its messages as JSON."""
        prompt = self._text(case)
        if case.user:
            system = [{"role": "system", "content": prompt}]
            spoken = [{"role": each.role, "content": each.content} for each in case.messages]
            if _config_case(case).stateful:
                system, spoken = [] if case.input.get("sessionId") else system, spoken[-1:]
            prompt = compact_json([*system, *spoken])
        return {**with_env(case.variables, self.env), "prompt": prompt}

    def _text(self, case: Case) -> str:
        if (own := _config_case(case)).unsupported:
            raise Unsupported(own.unsupported)
        if case.messages and not case.user:
            raise Unsupported("a promptfoo prompt would not be sent this case's `messages`; compare it with a spec")
        return self.prompt.render(with_env(case.variables, self.env), own.test.options)


def _config_case(case: Case) -> ConfigCase:
    """How its test asks to be run. A config that is a baseline is given a spec's cases, which ask nothing."""
    return case if isinstance(case, ConfigCase) else _NO_OPTIONS


def _as_checked(request: Request, reply: Reply) -> Any:
    """As promptfoo gives it to a check: tool calls in the form of the provider's API, a reply to a schema parsed."""
    if not reply.tool_calls:
        with suppress(NotJson):
            return parse_json(reply.text) if request.schema else reply.text
        return reply.text
    if reply.provider in ("anthropic", "bedrock"):
        blocks = [
            compact_json({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments})
            for call in reply.tool_calls
        ]
        return "\n\n".join(filter(None, [reply.text, *blocks]))
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": compact_json(call.arguments)}}
        for call in reply.tool_calls
    ]
    return {"role": "assistant", "content": reply.text, "tool_calls": calls} if reply.text else calls
