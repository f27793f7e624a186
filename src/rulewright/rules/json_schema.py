"""A JSON Schema for editors. It is looser than `build`, since an overlay may leave anything out."""

from typing import Any

from rulewright.rules.parts import ORIGIN_NAMES
from rulewright.rules.schema import Rulebook
from rulewright.rules.shorthand import EFFECTS, MOST_STEPS, STEP_RANGE

Schema = dict[str, Any]

FORMULA = {"type": ["string", "number", "boolean"]}
TEXT = {"type": "string"}
REMOVE = {"type": "boolean", "description": "If true, takes this out of the game that is extended."}
REMOVAL = {
    "type": "object",
    "properties": {"remove": {"const": True}},
    "required": ["remove"],
    "additionalProperties": False,
}
STEP_FORMS: list[Schema] = [
    {"type": "string", "pattern": f"^{STEP_RANGE.pattern}$"},
    {"type": "array", "items": {"type": ["string", "integer"]}, "maxItems": MOST_STEPS},
]
# What may stand in place of a whole part, by the record and key that hold such parts.
SHORT_PARTS: dict[tuple[str, str], Schema] = {
    ("Rulebook", "rulings"): {"type": "boolean"},
    ("Rulebook", "notes"): TEXT,
    ("Rulebook", "values"): FORMULA,
    ("Ladder", "values"): FORMULA,
    ("Check", "modifiers"): FORMULA,
    ("Check", "values"): FORMULA,
    ("Check", "options"): TEXT,
    ("Check", "outcomes"): FORMULA,
    ("Combat", "foes"): TEXT,
}


def json_schema() -> Schema:
    schema = Rulebook.model_json_schema()
    for name, record in [*schema["$defs"].items(), ("Rulebook", schema)]:
        record.pop("required", None)
        keys = record["properties"]
        record["properties"] = {key: _loosened(name, key, each) for key, each in keys.items()}
        if name not in ("Rulebook", "Move"):
            record["properties"]["remove"] = REMOVE
    schema["properties"]["extends"] = TEXT | {
        "description": "A bundled game, or a .toml file in the same folder, that this file changes."
    }
    schema["$defs"]["Removal"] = REMOVAL
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "Rulewright rules",
        "description": "A whole game, or changes to the game that it extends.",
    }


def _loosened(record: str, key: str, strict: Schema) -> Schema:
    notes = {"description": strict.pop("description")} if "description" in strict else {}
    if (default := strict.pop("default", None)) not in (None, "", [], {}):
        notes["default"] = default
    strict.pop("title", None)
    forms = [form for form in strict.get("anyOf", [strict]) if form != {"type": "null"}]
    part = strict.get("additionalProperties")
    if key in EFFECTS:
        forms.append({"type": "array", "items": part})
    if (record, key) == ("Ladder", "steps"):
        forms += STEP_FORMS
    if short := SHORT_PARTS.get((record, key)):
        strict["additionalProperties"] = {"anyOf": [part, short]}
    if record == "Rulebook" and key in ("tracks", "traits") and part:
        part["additionalProperties"] = {"anyOf": [part["additionalProperties"], TEXT]}
        part["properties"] = {"origin": {"enum": list(ORIGIN_NAMES)}, "remove": REMOVE}
    return {**notes, "anyOf": [*forms, {"$ref": "#/$defs/Removal"}]}
