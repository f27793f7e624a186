"""What steps and traits demand (gates), give once (grants) and change while held (modifiers)."""

from typing import Self

from pydantic import Field, model_validator

from rulewright.rules.parts import Expression, Label, Names, Part


class Effect(Part):
    when: Expression | None = Field(default=None, description="It applies only if this is true.")

    @property
    def is_unnamed(self) -> bool:
        """An effect written in a list has only its place there for a name."""
        return self.name.isdecimal()


class Gate(Effect):
    """A condition on buying a step or rolling a check."""

    track: Names = Field(default=(), description="Tracks that must be held.")
    step: Label | None = Field(
        default=None, description="The step that those tracks must have reached."
    )
    score: Names = Field(default=(), description="Scores that must be high enough.")
    at_least: Expression | None = Field(
        default=None, description="The lowest rank or score that passes."
    )
    trait: Names = Field(default=(), description="Traits, of which one must be held.")
    only_if: Expression | None = Field(default=None, description="Any other condition.")
    lasting: bool = Field(
        default=False, description="only_if must stay true, or what was bought is flagged."
    )
    otherwise: str = Field(default="", description="The reason to give when the gate is shut.")

    @model_validator(mode="after")
    def _tests_one_thing(self) -> Self:
        if sum(map(bool, (self.track, self.score, self.trait, self.only_if))) != 1:
            raise ValueError("a gate needs exactly one of track, score, trait and only_if")
        if self.only_if and not self.otherwise:
            raise ValueError("a gate with only_if needs otherwise, the reason to give")
        if self.lasting and not self.only_if:
            raise ValueError("lasting goes with only_if: any other gate lasts already")
        if self.score and not self.at_least:
            raise ValueError("a gate on a score needs at_least")
        if self.step is not None and (self.at_least or not self.track):
            raise ValueError("step goes with track, in place of at_least")
        if self.at_least and not (self.track or self.score):
            raise ValueError("at_least goes with track or score")
        return self


class Grant(Effect):
    """Something given once, and written in the ledger."""

    currency: Names = Field(default=(), description="A currency to pay `amount` into.")
    track: Names = Field(
        default=(), description="Tracks that get `points`, or reach at least `step`."
    )
    tag: str = Field(default="", description="In place of track: every track with this tag.")
    score: Names = Field(default=(), description="Scores to raise by `amount`, within the limits.")
    value: Names = Field(
        default=(), description="A value of this track, or of the sheet, to add to."
    )
    trait: Names = Field(default=(), description="Traits to give.")
    amount: Expression = Field(default="1", description="How much. Dice are rolled once, and kept.")
    points: Expression | None = Field(default=None, description="Payment earmarked for the track.")
    step: Label | None = Field(
        default=None, description='The lowest step that the track will have, or "=formula".'
    )
    choose: bool = Field(default=False, description="The player chooses one of those named.")

    @model_validator(mode="after")
    def _gives_one_thing(self) -> Self:
        targets = (self.currency, self.track, self.tag, self.score, self.value, self.trait)
        if sum(map(bool, targets)) != 1:
            raise ValueError(
                "a grant needs exactly one of currency, track, tag, score, value and trait"
            )
        on_track = bool(self.track or self.tag)
        ways = (self.points is not None) + (self.step is not None)
        if ways != on_track:
            raise ValueError("a grant to a track, and no other, needs either points or step")
        if (on_track or self.trait) and "amount" in self.model_fields_set:
            raise ValueError("amount goes with currency, score or value")
        if self.choose and (self.currency or self.value):
            raise ValueError("choose goes with track, tag, score or trait")
        return self


class Modifier(Effect):
    """A bonus or penalty that lasts while its trait or track is held, under today's rules."""

    to: str = Field(description='"check", "price", a score or a value.')
    amount: Expression
    track: Names = Field(default=(), description="Only for these tracks.")
    tag: str = Field(default="", description="Only for tracks with this tag.")
    ladder: str = Field(default="", description="Only for tracks on this ladder.")

    @property
    def picks_tracks(self) -> bool:
        return bool(self.track or self.tag or self.ladder)
