"""A value that fits a schema, for the stand-in. The same seed gives the same value."""

import random
import re
from string import ascii_lowercase


def made_up(schema, seed=""):
    return _value(schema, random.Random(seed), "value")


def _value(schema, rng, name):
    # A reduced schema keeps its bounds in the description.
    said = re.findall(r"(m[a-z]+(?:Length|Items)?): (-?[\d.]+)", schema.get("description", ""))
    bounds = schema | {key: float(number) for key, number in said}
    if "anyOf" in schema:
        return _value({"description": schema.get("description", ""), **schema["anyOf"][0]}, rng, name)
    if "enum" in schema:
        return rng.choice([each for each in schema["enum"] if each is not None])
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "object":
        return {key: _value(child, rng, key) for key, child in schema.get("properties", {}).items()}
    if kind == "array":
        length = int(max(bounds.get("minItems", 0), min(2, bounds.get("maxItems", 2))))
        return [_value(schema["items"], rng, name) for _ in range(length)]
    if kind == "string":
        # Letters, since cases that differ only in a number are one case.
        return f"{name} {''.join(rng.choices(ascii_lowercase, k=8))}"[-int(bounds.get("maxLength", 200)) :]
    if kind == "boolean":
        return rng.random() < 0.5
    low = bounds.get("minimum", min(0, bounds.get("maximum", 0)))
    high = bounds.get("maximum", low + 100)
    return rng.randint(int(-(-low // 1)), int(high)) if int(high) >= low else low
