"""The jobs: a state machine for each kind, its functions, and a policy for whoever starts and cancels them."""

import json

from aws_cdk import CfnOutput, Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_stepfunctions as sfn
from constructs import Construct

from assay.jobs.definitions import State, functions_in, handler_of
from assay.services.job_kinds import KINDS, kind_named
from assay_infra.functions import Function, arn_of, log_group
from assay_infra.nag import accept, accept_wildcard
from assay_infra.stateful import StatefulStack

JOBS = {name: kind_named(name).definition() for name in KINDS}


def machine_arns(data: StatefulStack) -> dict[str, str]:
    return {job: arn_of("states", f"stateMachine:{data.config.named(job)}") for job in JOBS}


def running_jobs(holder: Construct, data: StatefulStack) -> list[iam.PolicyStatement]:
    """What a role or a policy needs to start, watch and cancel jobs."""
    executions = [arn_of("states", f"execution:{data.config.named(job)}:*") for job in JOBS]
    return _starting(holder, [*machine_arns(data).values()], executions)


def _starting(holder: Construct, machines: list[str], executions: list[str]) -> list[iam.PolicyStatement]:
    for arn in executions:
        accept_wildcard(holder, arn, "An execution is named for its job, and a child by Step Functions.")
    return [
        iam.PolicyStatement(actions=["states:StartExecution"], resources=machines),
        iam.PolicyStatement(actions=["states:DescribeExecution", "states:StopExecution"], resources=executions),
    ]


class FactoryStack(Stack):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, data.config.named("factory"), description="Assay: the factory and the other jobs")
        self._data, self._bundle = data, bundle
        self._functions: dict[str, Function] = {}
        self.machines = {job: self._machine(job, states) for job, states in JOBS.items()}
        policy = iam.ManagedPolicy(self, "RunJobs", description="Start, watch and cancel jobs")
        policy.add_statements(*running_jobs(policy, data))
        CfnOutput(self, "JobsPolicy", value=policy.managed_policy_arn)
        self._functions["promote"].allow_events()
        for name in ("promote", "finish"):
            self._functions[name].allow_published("PutObject")
        self._functions["calibrate"].allow(["secretsmanager:GetSecretValue"], data.pseudonym_key_arn)

    def _function(self, job: str, placeholder: str) -> Function:
        """Each job that is one task has its own function, so that it has only its own permissions."""
        name, memory = (job, 2048) if placeholder == "job" else (placeholder, 1024)
        made = Function(self, name, self._data, self._bundle, handler=handler_of(placeholder), memory=memory)
        self._functions[name] = made
        return made

    def _machine(self, job: str, states: State) -> sfn.StateMachine:
        scope, name = Construct(self, f"{job}-job"), self._data.config.named(job)
        arns = {each: self._function(job, each).function.function_arn for each in functions_in(states)}
        # An execution's input may hold a prompt, so the log has the steps without their data.
        group = log_group(scope, self._data.config, f"/aws/vendedlogs/states/{name}")
        machine = sfn.StateMachine(
            scope,
            "Machine",
            state_machine_name=name,
            definition_body=sfn.DefinitionBody.from_string(json.dumps(states)),
            definition_substitutions=arns,
            tracing_enabled=True,
            logs=sfn.LogOptions(destination=group, level=sfn.LogLevel.ERROR, include_execution_data=False),
        )
        machine.add_to_role_policy(iam.PolicyStatement(actions=["lambda:InvokeFunction"], resources=[*arns.values()]))
        accept(machine, "SF1", "Errors are logged. Every step is in the execution's history, at no further cost.")
        accept(machine, "IAM5[Resource::*]", "The actions of X-Ray and of log delivery take no resource.")
        if "DISTRIBUTED" in json.dumps(states):
            # Such a Map starts executions of its own machine. ARNs are made from its name, to avoid a cycle.
            children = [arn_of("states", f"execution:{name}{separator}*") for separator in ":/"]
            for statement in _starting(machine, [arn_of("states", f"stateMachine:{name}")], children):
                machine.add_to_role_policy(statement)
        return machine
