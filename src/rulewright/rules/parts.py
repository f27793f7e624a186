"""What every part of a rules file has in common, and the kinds of value that its keys take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, ParamSpec, TypeVar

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


Sort = Literal["text", "prose", "dice", "formula", "condition", "number", "tick", "names", "nested"]


@dataclass(frozen=True, eq=False)
class Key:
    """All that the editor, the handout, the differences and the JSON schema know of a key."""

    default: Any = ...
    help: str = ""
    label: str = ""
    """Default: the key itself. For a list of parts, its title."""
    hint: str | None = None
    """What a form says in place of `help`."""
    sort: Sort | None = None
    """The kind of input. Default: from its type. "dice" is also for cells, which may hold them."""
    refers: str = ""
    """The section whose parts it names."""
    offers: Literal[
        "", "occasions", "rolls", "outcomes", "money", "tracks", "moves", "fight conditions"
    ] = ""
    """What it names, where that is not one section. See `rulebook.choices`."""
    words: Mapping[str, str] | None = None
    """How people say each of the set values that it takes."""
    told: Literal["always", "players", "gm", "nobody"] = "players"
    """Whose book has it. The handout drops a long formula, unless it is told "always"."""
    form: Literal["usual", "rare", "none"] = "usual"
    goes_with: tuple[str, ...] = ()
    """A form asks for it only while its record's first key is one of these."""
    order: int = 0
    """In an effect's form, higher comes later."""
    ge: int | None = None
    priced: bool = False
    """It is secret wherever prices are."""
    copied: bool = True
    """A part that starts as a copy of another takes it."""
    compared: bool = True
    headed: bool = True
    """A difference names this key, on the way to what has changed."""

    # Of a list of parts:
    noun: str = "part"
    address: str = ""
    """In a part, the list is called ADDRESS.PART. Default: SECTION_KEY."""
    in_formulas: bool = False
    """Formulas name its parts, so their ids must be plain words."""
    ordered: bool = False


Facts = ParamSpec("Facts")


def _as_field(describe: Callable[Facts, Key]) -> Callable[Facts, Any]:
    def declare(*args: Facts.args, **kwargs: Facts.kwargs) -> Any:
        facts = describe(*args, **kwargs)
        field = Field(facts.default, description=facts.help or None, ge=facts.ge)
        field.metadata.append(facts)
        return field

    return declare


# Declares a field of a record, with the arguments of `Key`. A bare default does as well.
key = _as_field(Key)


def only_when(help: str = "") -> Any:
    return key(None, help, "Only when", told="always")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    minimal: ClassVar[dict[str, Any]] = {}
    """The least that it needs, when the editor adds one that is not a copy."""


def _description(help: str, label: str, **facts: Any) -> Any:
    return key("", help, label, told="nobody", copied=False, **facts)


class Part(Record):
    """Anything with a stable id: its key in the file. Entries cite the id, people see the name."""

    short_key: ClassVar[str] = ""
    """The key that is meant when a file gives one value in place of the whole part."""

    id: Placed[str] = ""
    name: Label = _description("What people see. Change it to rename the part.", "Name", hint="")
    text: str = _description("A line of description.", "Description", hint="", sort="prose")
    origin: Origin = key("author", "Where this part comes from.", form="none", compared=False)
    ruling: str = _description(
        "A ruling on something that the author left unclear.",
        "Our ruling on it",
        sort="prose",
        form="rare",
    )
    supplied: str = _description(
        "What was supplied, where the author left a gap.",
        "What was supplied",
        sort="prose",
        form="rare",
    )


class HolderPart(Part):
    kind: str = key(
        "",
        "The kind of holder that has it. Default: the first.",
        "Belongs to",
        refers="kinds",
        form="rare",
    )


class OpenPart(Part):
    """A part whose other keys are cells of data. They are checked against their neighbours."""

    model_config = ConfigDict(extra="allow")

    @property
    def cells(self) -> dict[str, Any]:
        return self.model_extra or {}


P = TypeVar("P", bound=Part)


def _give_ids(parts: dict[str, P]) -> dict[str, P]:
    return {
        name: part.model_copy(update={"id": name, "name": part.name or name})
        for name, part in parts.items()
    }


Parts = Annotated[dict[str, P], AfterValidator(_give_ids)]
