import json
import pkgutil
import re
import subprocess
import sys
from base64 import b64decode

import pytest

import assay_functions
from assay.conversations.intake.tickets import RENEW_AFTER
from assay.settings import load_settings
from tests.support.ministack import ROOT
from tests.support.templates import functions, grants, properties, resources, text

STATEFUL = ("S3::Bucket", "DynamoDB::Table", "Kinesis::Stream", "SQS::Queue", "SecretsManager::Secret")
CALL_MODELS = {"sort_topics", "generate", "synthesize", "execute", "judge", "promote", "judge_conversations"}
CALL_MODELS |= {"diagnose", "improve", "revalidate", "calibrate", "test", "ask", "topics"}


def who_may(stacks, action, resource="", effect="Allow"):
    return {
        name
        for name in functions(stacks)
        if any(each == action and resource in on for each, on in grants(stacks, name, effect))
    }


def test_cfn_lint_finds_nothing(templates):
    from cfnlint.api import ManualArgs, lint

    # W3005: CDK names a function's role in DependsOn as well as in its properties, which does no harm.
    # W6001: the Settings output gathers imported names on purpose, so that the command line needs one request.
    config = ManualArgs(regions=["us-east-1"], ignore_checks=["W3005", "W6001"])
    linted = [*templates["prod"].values(), templates["dev"]["judging"]]
    assert [str(found) for each in linted for found in lint(json.dumps(each), config=config)] == []


def test_stateful_resources_keep_their_logical_ids(templates):
    """A new id, or another stack, would replace the resource with an empty one."""
    found = {stack: sorted(resources({stack: each}, *STATEFUL)) for stack, each in templates["prod"].items()}
    assert found == {
        "stateful": [
            "ApiKeyF9DDEE66",
            "Artifacts82DD59A1",
            "ConversationsBC91B70D",
            "DeadLettersBBF8BAAB",
            "FactsA5EA939F",
            "Failures8A3E1A2F",
            "PseudonymKey2CD808DE",
            "Published616FB537",
            "Results25575328",
            "Tickets83B11BB2",
        ],
        "factory": [],
        "judging": ["Drop89C17749"],
        "monitoring": [],
    }


def test_two_environments_share_no_name(templates):
    def names(stacks):
        kinds = {"Lambda::Function": "FunctionName", "StepFunctions::StateMachine": "StateMachineName"}
        kinds |= {"Logs::LogGroup": "LogGroupName", "CloudWatch::Alarm": "AlarmName", "IAM::Role": "RoleName"}
        kinds |= {"CloudWatch::Dashboard": "DashboardName", "S3::Bucket": "BucketName", "SQS::Queue": "QueueName"}
        kinds |= {"DynamoDB::Table": "TableName", "SNS::Topic": "TopicName"}
        kinds |= dict.fromkeys(("Kinesis::Stream", "SecretsManager::Secret", "Events::Rule"), "Name")
        named = {text(each[key]) for kind, key in kinds.items() for each in properties(stacks, kind) if key in each}
        outputs = [each for stack in stacks.values() for each in stack.get("Outputs", {}).values()]
        return named | {each["Export"]["Name"] for each in outputs if "Export" in each}

    assert "assay-dev-factory" in names(templates["dev"])
    assert not names(templates["dev"]) & names(templates["prod"])
    assert "assay-prod" not in json.dumps(templates["dev"])


@pytest.mark.parametrize(("env", "policy"), [("prod", "Retain"), ("dev", "Delete")])
def test_only_production_keeps_its_data(templates, env, policy):
    kept = resources(templates[env], *STATEFUL).values()
    assert {(each["DeletionPolicy"], each["UpdateReplacePolicy"]) for each in kept} == {(policy, policy)}
    [table] = properties(templates[env], "DynamoDB::Table")
    assert table["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"] is (env == "prod")


def test_conversations_raw_copies_and_logs_expire_and_leave_no_version(templates):
    expiry = {}
    for name, bucket in resources(templates["staging"], "S3::Bucket").items():
        assert "VersioningConfiguration" not in bucket["Properties"]
        for rule in bucket["Properties"]["LifecycleConfiguration"]["Rules"]:
            if "ExpirationInDays" in rule:
                expiry[f"{name[:-8]}/{rule.get('Prefix', '')}"] = rule["ExpirationInDays"]
    assert expiry == {
        "Artifacts/users/": 30,
        "Artifacts/quarantine/": 14,
        "Artifacts/insights/diagnose-replies/": 30,
        "Failures/": 7,
        "Drop/": 7,
        "Facts/results/": 1,
    }
    assert {each["RetentionInDays"] for each in properties(templates["staging"], "Logs::LogGroup")} == {30}


def test_every_handler_is_deployed_and_traced(templates):
    handlers = {each.name for each in pkgutil.iter_modules(assay_functions.__path__)}
    handlers -= {"receive", "app"}  # An environment has to ask for these.
    deployed = functions(templates["prod"])
    assert {each["Handler"].split(".")[1] for each in deployed.values()} == handlers
    assert all(callable(pkgutil.resolve_name(each["Handler"])) for each in deployed.values())
    for name in ("compact_warehouse", "refresh_experiments", "monitor", "sort_topics"):
        assert deployed[name]["Handler"] == f"assay_functions.scheduled.{name}"
    assert {each["TracingConfig"]["Mode"] for each in deployed.values()} == {"Active"}


def test_each_function_has_only_its_own_permissions(templates):
    prod = templates["prod"]
    assert who_may(prod, "secretsmanager:GetSecretValue", "ApiKey") == CALL_MODELS
    assert who_may(prod, "secretsmanager:GetSecretValue", "Pseudonym") == {"ingest", "calibrate", "upgrade"}
    assert who_may(prod, "events:PutEvents") == {"promote"}
    assert who_may(prod, "sns:Publish") == {"refresh_experiments", "monitor"}
    assert who_may(prod, "s3:PutObject", "Published") == {"refresh_experiments", "promote", "finish"}
    assert who_may(prod, "s3:PutObject", "/experiments.json") == {"refresh_experiments", "promote", "finish"}
    assert who_may(prod, "kinesis:GetRecords") == {"ingest"}
    assert who_may(prod, "sqs:ReceiveMessage") == {"judge_conversations"}
    assert who_may(prod, "bedrock:InvokeModel") == set()
    readers = who_may(prod, "s3:GetObject", "artifacts") - who_may(prod, "s3:GetObject", "/users/*", "Deny")
    jobs = {"diagnose", "improve", "revalidate", "calibrate", "test", "ask", "topics"}
    assert readers - {"monitor"} == {"ingest", "judge_conversations", "upgrade", *jobs}
    of_monitor = [resource for _, resource in grants(prod, "monitor") if "artifacts" in resource]
    assert [resource.endswith("/registry/versions/*") for resource in of_monitor] == [True]
    assert who_may(prod, "s3:GetObject", "/registry/versions/") == {"ingest", "judge_conversations", "monitor"}
    everything = {each for name in functions(prod) for each in grants(prod, name)}
    assert not [action for action, _ in everything if "*" in action or action.endswith("Scan")]
    assert {action.split(":")[0] for action, resource in everything if resource == "*"} == {"xray"}
    assert not any("ManagedPolicyArns" in role for role in properties(prod, "IAM::Role"))


def test_athena_is_limited_and_only_compaction_writes_facts(templates):
    prod = templates["prod"]
    [workgroup] = [each["WorkGroupConfiguration"] for each in properties(prod, "Athena::WorkGroup")]
    assert (workgroup["EnforceWorkGroupConfiguration"], workgroup["BytesScannedCutoffPerQuery"]) == (True, 200 * 10**9)
    assert workgroup["ResultConfiguration"]["EncryptionConfiguration"] == {"EncryptionOption": "SSE_S3"}
    assert text(workgroup["ResultConfiguration"]["OutputLocation"]).endswith("/results/")
    queriers = {"refresh_experiments", "monitor", "compact_warehouse", "sort_topics"}
    queriers |= {"diagnose", "improve", "revalidate", "calibrate", "ask", "topics"}
    assert who_may(prod, "athena:StartQueryExecution", "workgroup/assay_prod") == queriers
    assert who_may(prod, "s3:GetObject", "/facts/") == who_may(prod, "glue:GetTable", "verdicts_facts") == queriers
    assert (
        who_may(prod, "s3:PutObject", "/facts/") == who_may(prod, "s3:DeleteObject", "/facts/") == {"compact_warehouse"}
    )
    assert who_may(prod, "dynamodb:GetRecords") == who_may(prod, "s3:PutObject", "/changes/") == {"record_changes"}
    assert properties(prod, "DynamoDB::Table")[0]["StreamSpecification"] == {"StreamViewType": "KEYS_ONLY"}


def test_importing_the_handlers_loads_no_sql_engine(scheduled_work):
    modules = ", ".join(f"assay_functions.{each.name}" for each in pkgutil.iter_modules(assay_functions.__path__))
    modules += f", {scheduled_work}"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'duckdb' not in sys.modules"], check=True)


def test_on_bedrock_a_function_may_invoke_its_own_model_and_needs_no_key(templates):
    staging = templates["staging"]
    assert who_may(staging, "secretsmanager:GetSecretValue", "ApiKey") == set()
    assert who_may(staging, "bedrock:InvokeModel") == CALL_MODELS
    for arn in ("inference-profile/us.anthropic.claude-haiku", "*::foundation-model/anthropic.claude-haiku"):
        runners, askers = (
            {"execute", "promote", "revalidate", "test", "improve"},
            {"ask", "topics", "sort_topics", "calibrate"},
        )
        assert who_may(staging, "bedrock:InvokeModel", arn) == {*runners, *askers, "judge_conversations"}
    assert who_may(staging, "bedrock:InvokeModel", "opus") == {
        "revalidate",
        "improve",
        "ask",
        "calibrate",
        "test",
        "judge_conversations",
    }


def test_with_only_the_runner_on_bedrock_those_who_try_other_models_may_invoke_them(templates):
    assert who_may(templates["dev"], "bedrock:InvokeModel", "opus") == {"revalidate", "improve", "test"}


def test_an_existing_stream_is_read_and_none_is_made(templates):
    staging = templates["staging"]
    assert not resources(staging, "Kinesis::Stream")
    assert who_may(staging, "kinesis:GetRecords", ":stream/ours") == who_may(staging, "kms:Decrypt", "key/1234abcd")
    assert who_may(staging, "kinesis:GetRecords", ":stream/ours") == {"ingest"}


def test_a_waiting_ticket_is_renewed_before_it_can_become_a_dead_letter(templates):
    [queue] = [each for each in properties(templates["prod"], "SQS::Queue") if "RedrivePolicy" in each]
    assert queue["RedrivePolicy"]["maxReceiveCount"] > RENEW_AFTER
    assert queue["VisibilityTimeout"] >= 6 * functions(templates["prod"])["judge_conversations"]["Timeout"]


def test_a_function_reads_the_environments_settings_from_its_variables(templates, monkeypatch):
    for name, value in functions(templates["staging"])["judge"]["Environment"]["Variables"].items():
        monkeypatch.setenv(name, text(value))
    settings = load_settings()
    assert (settings.provider, settings.daily_cap, settings.resources.env) == ("bedrock", 50, "staging")
    assert (settings.gate.min_overall, settings.gate.weights.conformance) == (80, 5)
    assert settings.patience > 24 * 3600
    assert re.fullmatch(r"rubric-\w+\.yaml", str(settings.conversations.rubric))
    assert b64decode(templates["staging"]["judging"]["Metadata"]["AssayRubric"]).decode().endswith("déjà vu.\n")


def test_every_alarm_notifies_and_has_a_runbook_entry(templates):
    alarms = [each for env in ("prod", "staging") for each in properties(templates[env], "CloudWatch::Alarm")]
    entries = re.findall(r"^### (\S+)$", (ROOT / "docs/guides/runbook.md").read_text(), re.MULTILINE)
    assert sorted({each["AlarmName"].split("-", 2)[2] for each in alarms}) == sorted(entries)
    assert {"dead-letters", "queue-age", "failed-runs", "unjudged-share", "spend", "silence"} <= set(entries)
    assert all(each["AlarmActions"] for each in alarms)


def test_the_spend_alarm_adds_up_judging_and_jobs(templates):
    [alarm] = [each for each in properties(templates["prod"], "CloudWatch::Alarm") if "spend" in each["AlarmName"]]
    watched = [each["MetricStat"]["Metric"] for each in alarm["Metrics"] if "MetricStat" in each]
    assert {each["Value"] for metric in watched for each in metric["Dimensions"]} == {"prod", "conversations", "jobs"}
    assert alarm["Threshold"] == 160


def test_the_upgrade_is_started_only_once_every_function_has_the_new_code(templates):
    resources = templates["staging"]["judging"]["Resources"]
    [start] = [each for each in resources.values() if each["Type"] == "AWS::CloudFormation::CustomResource"]
    assert {name for name, each in resources.items() if each["Type"] == "AWS::Lambda::Function"} <= {
        *start["DependsOn"]
    }
    assert "v3_10_tombstones" in start["Properties"]["Steps"]
    assert who_may(templates["staging"], "s3:GetObject", "/held/") == {"upgrade"}
    assert who_may(templates["staging"], "s3:PutObject", "/held/") == {"ingest", "receive"}


def test_a_policy_lets_its_holder_start_watch_and_cancel_this_environments_jobs(templates):
    [policy] = properties(templates["prod"], "IAM::ManagedPolicy")
    start, follow = policy["PolicyDocument"]["Statement"]
    assert start["Action"] == "states:StartExecution"
    assert follow["Action"] == ["states:DescribeExecution", "states:StopExecution"]
    machines = [each["StateMachineName"] for each in properties(templates["prod"], "StepFunctions::StateMachine")]
    assert sorted(text(arn).partition(":stateMachine:")[2] for arn in start["Resource"]) == sorted(machines)
    assert {text(arn).partition(":execution:")[2] for arn in follow["Resource"]} == {f"{name}:*" for name in machines}
