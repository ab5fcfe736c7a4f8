"""Inserts `marks[slot] = 1` before each line of CPython 3.9, 3.10 and 3.11 bytecode."""

from __future__ import annotations

import dis
import opcode
import sys
from collections.abc import Iterator
from itertools import accumulate
from types import CodeType
from typing import Any, Optional

MINOR = sys.version_info[1]
# Offsets here count units of two bytes. Jumps of 3.9 count bytes.
JUMP_SCALE = 2 if MINOR == 9 else 1
CACHE_UNITS: list[int] = getattr(opcode, "_inline_cache_entries", [0] * 256)
LOAD_CONST, STORE_SUBSCR = dis.opmap["LOAD_CONST"], dis.opmap["STORE_SUBSCR"]
ABSOLUTE_JUMPS, RELATIVE_JUMPS = frozenset(dis.hasjabs), frozenset(dis.hasjrel)
BACKWARD_JUMPS = frozenset(op for op in dis.hasjrel if "BACKWARD" in dis.opname[op])
# 3.11 expects nothing to come between these and the instruction before them.
ATTACHED = frozenset(dis.opmap[name] for name in ("PRECALL", "CALL", "RESUME") if MINOR == 11)

# Line, last line, column and last column.
Position = tuple[Optional[int], Optional[int], Optional[int], Optional[int]]


class Instruction:
    __slots__ = ("argument", "op", "position", "probe", "target")

    def __init__(self, op: int, argument: int, position: Position) -> None:
        self.op = op
        self.argument = argument
        self.position = position
        self.probe = b""
        # Where it jumps to, as an offset in the original code.
        self.target: int | None = None


def with_probes(code: CodeType, marks: object, slots: range) -> CodeType:
    constants = [
        with_probes(constant, marks, slots) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
    ]
    instructions = decode(code)
    handlers = list(read_handlers(getattr(code, "co_exceptiontable", b"")))
    # A function takes a first constant that is a string for its docstring; `marks` is none.
    prefix = encode(LOAD_CONST, len(constants) + 1) + encode(LOAD_CONST, len(constants))
    constants += [marks, 1]
    probes: dict[int, bytes] = {}
    for instruction, line in line_entries(instructions, handlers):
        if line < len(slots):
            if line not in probes:
                probes[line] = prefix + encode(LOAD_CONST, len(constants)) + encode(STORE_SUBSCR, 0)
                constants.append(slots[line])
            instruction.probe = probes[line]

    pieces, moved = assemble(instructions)
    spans = [(len(piece) // 2, each.position) for piece, each in zip(pieces, instructions.values())]
    tables: dict[str, Any] = {}
    if MINOR == 11:
        tables["co_linetable"] = location_table(spans, code.co_firstlineno)
        tables["co_exceptiontable"] = handler_table(handlers, moved)
    else:
        name = "co_lnotab" if MINOR == 9 else "co_linetable"
        tables[name] = line_table(spans, code.co_firstlineno)
    return code.replace(
        co_code=b"".join(pieces),
        co_consts=tuple(constants),
        co_stacksize=code.co_stacksize + 3,
        **tables,
    )


def positions(code: CodeType) -> list[Position]:
    """One for each unit of the code."""
    any_version: Any = code
    if MINOR == 11:
        return list(any_version.co_positions())
    if MINOR == 10:
        ranges = list(any_version.co_lines())
    else:
        starts = [*dis.findlinestarts(code), (len(code.co_code), None)]
        ranges = [(start, end, line) for (start, line), (end, _) in zip(starts, starts[1:])]
    return [(line, None, None, None) for start, end, line in ranges for _ in range(start, end, 2)]


def decode(code: CodeType) -> dict[int, Instruction]:
    """The instructions by offset, each with its `EXTENDED_ARG` prefixes folded in."""
    raw, places = code.co_code, positions(code)
    instructions = {}
    start = offset = argument = 0
    while 2 * offset < len(raw):
        op, argument = raw[2 * offset], argument << 8 | raw[2 * offset + 1]
        offset += 1
        if op == dis.EXTENDED_ARG:
            continue
        instruction = instructions[start] = Instruction(op, argument, places[offset - 1])
        if op in ABSOLUTE_JUMPS:
            instruction.target = argument // JUMP_SCALE
        elif op in RELATIVE_JUMPS:
            distance = argument // JUMP_SCALE
            instruction.target = offset + (-distance if op in BACKWARD_JUMPS else distance)
        offset += CACHE_UNITS[op]
        start, argument = offset, 0
    return instructions


def line_entries(
    instructions: dict[int, Instruction], handlers: list[list[int]]
) -> Iterator[tuple[Instruction, int]]:
    """The instructions through which control can enter a line."""
    entries = {handler[2] for handler in handlers}
    # 3.9 gives cleanup code the line of whatever precedes it, so jumping there enters no line.
    if MINOR > 9:
        entries.update(
            each.target
            for each in instructions.values()
            if each.target is not None and instructions[each.target].position[0] != each.position[0]
        )
    # In 3.11 a frame is not ready before its first RESUME.
    ready = MINOR < 11
    previous = None
    for offset, instruction in instructions.items():
        line = instruction.position[0]
        if not ready or instruction.op in ATTACHED:
            ready = ready or dis.opname[instruction.op] == "RESUME"
            continue
        if line and (line != previous or offset in entries):
            yield instruction, line
        previous = line


def encode(op: int, argument: int, prefixes: int = 0) -> bytes:
    encoded = bytes((op, argument & 255)) + bytes(2 * CACHE_UNITS[op])
    while argument > 255 or prefixes > 0:
        argument >>= 8
        prefixes -= 1
        encoded = bytes((dis.EXTENDED_ARG, argument & 255)) + encoded
    return encoded


def assemble(instructions: dict[int, Instruction]) -> tuple[list[bytes], dict[int, int]]:
    """Each instruction's bytes with its probe, and the new offset of each old one (-1: the end)."""
    pieces = [each.probe + encode(each.op, each.argument) for each in instructions.values()]
    # A longer jump may need another prefix, which makes other jumps longer.
    while True:
        offsets = [0, *accumulate(len(piece) // 2 for piece in pieces)]
        moved = dict(zip([*instructions, -1], offsets))
        grown = False
        for index, each in enumerate(instructions.values()):
            if each.target is not None:
                origin = 0 if each.op in ABSOLUTE_JUMPS else offsets[index + 1]
                argument = abs(moved[each.target] - origin) * JUMP_SCALE
                prefixes = (len(pieces[index]) - len(each.probe)) // 2 - 1
                piece = each.probe + encode(each.op, argument, prefixes)
                grown = grown or len(piece) > len(pieces[index])
                pieces[index] = piece
        if not grown:
            return pieces, moved


def line_table(spans: list[tuple[int, Position]], line: int) -> bytes:
    """Pairs of a step in bytes and a step in lines: `Objects/lnotab_notes.txt` in CPython."""
    table = bytearray()
    waiting = 0
    for units, (next_line, _, _, _) in spans:
        step = 0 if next_line is None else next_line - line
        line += step
        if MINOR == 9:
            # 3.9 records the bytes before a change of line, and 3.10 those after it.
            while step and waiting > 254:
                table += bytes((254, 0))
                waiting -= 254
            while step:
                part = max(-127, min(127, step))
                table += bytes((waiting, part & 255))
                step, waiting = step - part, 0
            waiting += 2 * units
        else:
            while abs(step) > 127:
                part = max(-127, min(127, step))
                table += bytes((0, part & 255))
                step -= part
            table += bytes((2 * units, 128 if next_line is None else step & 255))
    return bytes(table)


def location_table(spans: list[tuple[int, Position]], line: int) -> bytes:
    """3.11's `Objects/locations.md`, using its long form alone."""
    table = bytearray()
    for units, (first, last, column, last_column) in spans:
        while units:
            length = min(units, 8)
            units -= length
            table.append(0x80 | (15 if first is None else 14) << 3 | length - 1)
            if first is None:
                continue
            step, line = first - line, first
            for number in (
                -step << 1 | 1 if step < 0 else step << 1,
                max((last or first) - first, 0),
                0 if column is None else column + 1,
                0 if last_column is None else last_column + 1,
            ):
                while number > 63:
                    table.append(64 | number & 63)
                    number >>= 6
                table.append(number)
    return bytes(table)


def read_handlers(table: bytes) -> Iterator[list[int]]:
    """Start, length, target and depth: 3.11's `Objects/exception_handling_notes.txt`."""
    numbers, number = [], 0
    for byte in table:
        number = number << 6 | byte & 63
        if not byte & 64:
            numbers.append(number)
            number = 0
    for index in range(0, len(numbers), 4):
        yield numbers[index : index + 4]


def handler_table(handlers: list[list[int]], moved: dict[int, int]) -> bytes:
    table = bytearray()
    for start, length, target, depth in handlers:
        end = moved.get(start + length, moved[-1])
        entry = len(table)
        for number in (moved[start], end - moved[start], moved[target], depth):
            table += bytes(64 | number >> shift & 63 for shift in (24, 18, 12, 6) if number >> shift)
            table.append(number & 63)
        table[entry] |= 128
    return bytes(table)
