"""What every part of a rules file has in common, and the kinds of value that its keys take."""

from decimal import Decimal
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

Origin = Literal["author", "ruling", "supplied", "table"]
ORIGIN_NAMES: dict[Origin, str] = {
    "author": "the author's",
    "ruling": "our ruling",
    "supplied": "supplied",
    "table": "this table's",
}


def _as_formula(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    # Python writes a small number with an exponent, which a formula cannot have.
    return f"{Decimal(str(value)):f}" if isinstance(value, int | float) else value


def _as_label(value: object) -> object:
    return str(value) if type(value) is int else value


def _as_names(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_count(value: object) -> object:
    return int(value) if isinstance(value, bool) else value


def _not_a_key(value: object) -> object:
    raise ValueError("this is not a key that a rules file can set")


Expression = Annotated[str, BeforeValidator(_as_formula, json_schema_input_type=str | float | bool)]
Label = Annotated[str, BeforeValidator(_as_label, json_schema_input_type=str | int)]
Count = Annotated[int, BeforeValidator(_as_count, json_schema_input_type=int | bool)]
# One name, several, or a formula that starts with "=" and gives them.
Names = Annotated[
    tuple[str, ...], BeforeValidator(_as_names, json_schema_input_type=str | list[str])
]

T = TypeVar("T")
# Filled in from where a part stands in the file, so a file never states it.
Placed = SkipJsonSchema[Annotated[T, BeforeValidator(_not_a_key)]]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Part(Record):
    """Anything with a stable id: its key in the file. Entries cite the id, people see the name."""

    id: Placed[str] = ""
    name: Label = Field(default="", description="What people see. Change it to rename the part.")
    text: str = Field(default="", description="A line of description.")
    origin: Origin = Field(default="author", description="Where this part comes from.")
    ruling: str = Field(
        default="", description="A ruling on something that the author left unclear."
    )
    supplied: str = Field(default="", description="What was supplied, where the author left a gap.")


class OpenPart(Part):
    """A part whose other keys are cells of data. They are checked against their neighbours."""

    model_config = ConfigDict(extra="allow")

    @property
    def cells(self) -> dict[str, Any]:
        return self.model_extra or {}


P = TypeVar("P", bound=Part)


def _give_ids(parts: dict[str, P]) -> dict[str, P]:
    return {
        key: part.model_copy(update={"id": key, "name": part.name or key})
        for key, part in parts.items()
    }


Parts = Annotated[dict[str, P], AfterValidator(_give_ids)]
