"""The kernel as machine code. Only this module needs numba, and nothing imports it unasked."""

import ctypes
import inspect
import os
from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache, wraps
from threading import Lock
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic, overload, overload_method, register_jitable

from rulewright.combat import lots
from rulewright.combat.loop import sequence
from rulewright.combat.loop.records import Host
from rulewright.combat.simulator import engines, kernel_loop, kernel_tasks, tables
from rulewright.combat.simulator.kernel_records import GUIDE_BITS, Bits64, Row, World
from rulewright.combat.simulator.players import PlainPlayer, Tally, tally_of

# The kernel never allocates, so it can do without numba's reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
# The rest are left as calls, since they are seldom made.
INLINED = {
    *("row_for", "table_for", "outcome", "next_luck", "perform", "enact", "change_sheet"),
    *("take_state", "aim", "prepare", "roll_in_hand", "take_count", "take_turn", "line_up"),
    *("place_in_order", "turn_order", "is_tied", "play_counts", "end_count", "settle"),
    *("do_what_waited", "end_round", "turn_over", "pass_round", "next_round", "play_round"),
    *("setting_for", "set_up", "play"),
}
# The slots in use are those from their number up to twice it, so that more can be laid out beside.
FEWEST_SLOTS, MOST_SLOTS = 1 << 12, 1 << 20
FindOut = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
_compiling = Lock()


class CompiledPlayer:
    """Keeps a copy of the tables in arrays, which every thread reads and which grow as they ask."""

    def __init__(self, plain: PlainPlayer) -> None:
        self.tables, self.worlds = plain.tables, np.zeros(1, _layout(World))
        _fill(self.worlds[0], plain.world)
        self._lore = np.zeros(1, _lore_layout())
        self.rows, self.guide, self.slots = (
            self._lore[key][0] for key in ("rows", "guide", "slots")
        )
        self._size = FEWEST_SLOTS
        self._rows_copied = self._guide_copied = self._slots_taken = 0
        self._failure: BaseException | None = None
        self._lock, self._callback = Lock(), FindOut(self._find_out)
        self._lore["slot_count"] = self._size
        self._lore["find_out"] = ctypes.cast(self._callback, ctypes.c_void_p).value
        self._copy_rows()

    def play(self, start: int, first: int, count: int) -> tuple[Tally, Sequence[int]]:
        # Byte by byte, since numpy is slow to copy field by field.
        worlds = self.worlds.view(np.uint8).copy().view(self.worlds.dtype)
        kernel()(worlds, self._lore, np.uint64(start), first, count)
        if self._failure:
            raise self._failure
        world = worlds.view(np.recarray)[0]
        return tally_of(world), world.winners[:count]

    def _find_out(self, key: int) -> int:
        """Nothing can be raised through machine code. With answers of 0, its fights end at once."""
        with self._lock:
            try:
                found = 0 if self._failure else self.tables[key]
            except BaseException as failure:
                self._failure, found = failure, 0
            self._copy_rows()
        # Letting go of the lock has made the rows visible to any thread that finds their key.
        with self._lock:
            if not self._failure:
                self._keep(key, found)
        return found

    def _copy_rows(self) -> None:
        rows, guide = self.tables.rows, self.tables.guide
        for place in range(self._rows_copied, len(rows)):
            self.rows[place] = tuple(getattr(rows[place], name) for name in Row.__slots__)
        if len(guide) > self._guide_copied:
            self.guide[self._guide_copied : len(guide)] = guide[self._guide_copied :]
        self._rows_copied, self._guide_copied = len(rows), len(guide)

    def _keep(self, key: int, value: int) -> None:
        """Few slots are taken, so that the first one tried is nearly always right."""
        if self._slots_taken * 12 > self._size < MOST_SLOTS:
            self._size, self._slots_taken = self._size * 4, 0
            for pair in self.tables.items():
                self._put(*pair)
            self._lore["slot_count"] = self._size
        if self._slots_taken * 2 < self._size:
            self._put(key, value)

    def _put(self, key: int, value: int) -> None:
        at = _slot_for(key) % self._size
        while (slot := self.slots[self._size + at])["key"] not in (0, key):
            at = (at + 1) % self._size
        self._slots_taken += slot["key"] != key
        slot["value"], slot["key"] = value, key


def kernel() -> Any:
    with _compiling:
        return _compiled()


def _slot_for(key: int) -> int:
    return lots.signed(((lots.unsigned(key) * lots.GOLDEN) & lots.MASK) >> 38)


def _recall(lore: Any, key: Any) -> Any:
    """No answer is 0, so a key that is seen before its value is merely asked for again."""
    size = lore.slot_count
    at = _slot_for(key)
    while True:
        slot = lore.slots[np.uint64(size + (at & size - 1))]
        if slot.key == key and slot.value:
            return slot.value
        if slot.key == key or not slot.key:
            return _call(lore.find_out, key)  # type: ignore[call-arg]
        at += 1


@intrinsic
def _call(typing: Any, address: Any, key: Any) -> Any:
    """Calls a FindOut by its address."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = ir.IntType(64)
        function = builder.inttoptr(arguments[0], ir.FunctionType(whole, [whole]).as_pointer())
        return builder.call(function, [arguments[1]])

    return numba.int64(numba.int64, numba.int64), emit


def _take_place(line: Any, size: Any, order: Any) -> None:
    """With no branch that depends on the dice, since a wrong guess costs more than the work."""
    for at in range(size):
        line[at], order = min(line[at], order), max(line[at], order)
    line[size] = order


@cache
def _compiled() -> Any:
    own = (kernel_tasks.recall, sequence.take_place, lots.unsigned, lots.signed)
    inlined: Any = OPTIONS | {"forceinline": True}
    overload(kernel_tasks.recall, inlined, strict=False)(lambda lore, key: _recall)
    overload(sequence.take_place, inlined, strict=False)(lambda line, size, order: _take_place)
    overload(lots.unsigned, inlined)(lambda number: lambda number: np.uint64(number))
    overload(lots.signed, inlined)(lambda number: lambda number: np.int64(number))
    register_jitable(**OPTIONS)(_slot_for)
    for module in engines.SOURCES:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function not in own:
                options = OPTIONS | {"forceinline": name in INLINED}
                register_jitable(**options)(function)
    for name in vars(Host):
        if not name.startswith("_"):
            _register_method(getattr(kernel_loop.KernelHost, name))
    folder = engines.cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        can_keep = os.access(folder, os.W_OK)
    except OSError:
        can_keep = False
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        jit: Any = numba.njit
        compiled = jit(cache=can_keep, nogil=True, **OPTIONS)(kernel_loop.play_batch)
    finally:
        config.CACHE_DIR = usual
    compiled(np.zeros(1, _layout(World)), np.zeros(1, _lore_layout()), np.uint64(0), 0, 0)
    return compiled


def _register_method(method: Any) -> None:
    """numba knows a named tuple's fields, but not its methods."""

    @wraps(method)
    def typed(host: Any, *others: Any) -> Any:
        return method if host.instance_class is kernel_loop.KernelHost else None

    options = OPTIONS | {"forceinline": method.__name__ in INLINED}
    register: Any = overload_method
    register(numba.types.NamedTuple, method.__name__, jit_options=options, strict=False)(typed)


@cache
def _lore_layout() -> Any:
    """Only the pages that are written take any memory."""
    slot = np.dtype([("key", np.int64), ("value", np.int64)], align=True)
    fields = [
        ("slot_count", np.int64),
        ("find_out", np.int64),
        ("slots", slot, 2 * MOST_SLOTS),
        ("rows", _layout(Row), tables.MOST_ROWS),
        ("guide", np.uint32, tables.MOST_TABLES + 1 << GUIDE_BITS),
    ]
    return np.dtype(fields, align=True)


@cache
def _layout(kind: Any) -> Any:
    if is_dataclass(kind):
        hints = get_type_hints(kind, include_extras=True)
        return np.dtype([(name, _layout(hint)) for name, hint in hints.items()], align=True)
    if kind == Bits64:
        return np.dtype(np.uint64)
    if get_origin(kind) is Annotated:
        listed, size = get_args(kind)
        return np.dtype((_layout(get_args(listed)[0]), size))
    return np.dtype(np.bool_ if kind is bool else np.int64)


def _fill(record: Any, source: Any) -> None:
    for name in record.dtype.names:
        value = getattr(source, name)
        if is_dataclass(value):
            _fill(record[name], value)
        elif not isinstance(value, list):
            record[name] = value
        elif value and is_dataclass(value[0]):
            for place, each in enumerate(value):
                _fill(record[name][place], each)
        else:
            record[name][: len(value)] = value
