"""Reading synthesized CloudFormation templates."""

import json


def resources(stacks, *kinds):
    """By logical id, from all of an environment's stacks. A kind is written without `AWS::`."""
    return {
        name: resource
        for template in stacks.values()
        for name, resource in template["Resources"].items()
        if resource["Type"].removeprefix("AWS::") in kinds
    }


def properties(stacks, *kinds):
    return [resource["Properties"] for resource in resources(stacks, *kinds).values()]


def text(value):
    """A value with each reference replaced by the name that it refers to."""
    match value:
        case {"Fn::Join": [separator, parts]}:
            return separator.join(map(text, parts))
        case {"Ref": name} | {"Fn::ImportValue": name} | {"Fn::GetAtt": [name, _]}:
            return name
    return value if isinstance(value, str) else json.dumps(value)


def functions(stacks):
    """Their properties, by name without the environment's prefix."""
    found = properties(stacks, "Lambda::Function")
    return {each["FunctionName"].split("-", 2)[2].replace("-", "_"): each for each in found}


def grants(stacks, function, effect="Allow"):
    """Pairs of action and resource."""
    role = {"Ref": functions(stacks)[function]["Role"]["Fn::GetAtt"][0]}
    return {
        (action, text(resource))
        for policy in properties(stacks, "IAM::Policy")
        if role in policy["Roles"]
        for statement in policy["PolicyDocument"]["Statement"]
        if statement["Effect"] == effect
        for action in _listed(statement["Action"])
        for resource in _listed(statement["Resource"])
    }


def _listed(value):
    return value if isinstance(value, list) else [value]
