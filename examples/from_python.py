#!/usr/bin/env python3
"""Builds a profile in memory, repairs it, lists its stacks and draws it, through ctypes alone.

    from_python.py build/librekindle.so graph.svg
"""

import sys
from collections.abc import Iterator
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_char, c_char_p, c_double, c_int,
                    c_int64, c_size_t, c_ssize_t, c_uint, c_uint32, c_void_p, string_at)
from pathlib import Path

RK_FRAME_GUESSED = 8

# Each is whether the profiler lost the stack's root, its frames, and its milliseconds.
SAMPLES = [
    (False, ["main", "bake", "heat", "fire", "burn"], 30),
    (True, ["bake", "heat", "fire", "burn", "glow"], 50),
    (False, ["main", "cool"], 20),
]


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1020)]


class GuessOptions(Structure):
    """Version 1 of rk_guess_options, which every later library accepts."""

    _fields_ = [("version", c_uint), ("mode", c_int), ("overlap", c_int), ("depth", c_int),
                ("context", c_int), ("confidence", c_double), ("report", c_void_p)]


WriteFunction = CFUNCTYPE(c_ssize_t, c_void_p, POINTER(c_char), c_size_t)


def load(path: str) -> CDLL:
    """ctypes takes every result for an int unless it is told otherwise."""
    library = CDLL(path)
    library.rk_sample_count.restype = c_size_t
    library.rk_sample_value.restype = c_int64
    library.rk_sample_stack.restype = library.rk_stack_callers.restype = c_uint32
    library.rk_stack_frame.restype = c_char_p
    return library


def call(function, *arguments: object) -> None:
    """Calls a function that returns an rk_status and takes an rk_error last."""
    error = Error()
    if function(*arguments, byref(error)):
        raise RuntimeError(error.message.decode())


def build(rk: CDLL) -> c_void_p:
    builder, profile = c_void_p(), c_void_p()
    call(rk.rk_builder_new, byref(builder), b"kiln", None)
    rk.rk_builder_add_sample_type(builder, b"cpu", b"milliseconds", 0)
    for is_truncated, frames, weight in SAMPLES:
        if is_truncated:
            rk.rk_builder_push_truncation(builder)
        for name in frames:
            rk.rk_builder_push_frame(builder, name.encode(), b"kiln.py", c_int64(0), None, 0)
        call(rk.rk_builder_add_sample, builder, byref(c_int64(weight)), c_size_t(1))
    call(rk.rk_builder_finish, byref(profile), builder)
    return profile


def repair(rk: CDLL, profile: c_void_p) -> None:
    options = GuessOptions()
    rk.rk_guess_options_init(byref(options), 1)
    options.confidence = 0.25
    call(rk.rk_guess, profile, byref(options))


def stacks(rk: CDLL, profile: c_void_p) -> Iterator[str]:
    """Gives a line for each sample, with a question mark after each guessed frame."""
    for sample in map(c_size_t, range(rk.rk_sample_count(profile))):
        names, flags = [], c_uint()
        stack = rk.rk_sample_stack(profile, sample)
        while stack:
            name = rk.rk_stack_frame(profile, stack, None, None, None, byref(flags)).decode()
            names.append(name + "?" if flags.value & RK_FRAME_GUESSED else name)
            stack = rk.rk_stack_callers(profile, stack)
        yield f"{';'.join(reversed(names))} {rk.rk_sample_value(profile, sample, c_size_t(0))}"


def draw(rk: CDLL, profile: c_void_p) -> bytes:
    tree, picture, svg = c_void_p(), c_void_p(), bytearray()

    @WriteFunction
    def collect(_context: int, data: object, size: int) -> int:
        svg.extend(string_at(data, size))
        return size

    try:
        call(rk.rk_tree_build, byref(tree), profile, None)
        call(rk.rk_layout, byref(picture), tree, None)
        call(rk.rk_render_stream, picture, collect, None, None)
    finally:
        rk.rk_picture_free(picture)
        rk.rk_tree_free(tree)
    return bytes(svg)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rk = load(sys.argv[1])
    profile = build(rk)
    try:
        repair(rk, profile)
        print(*sorted(stacks(rk, profile)), sep="\n")
        Path(sys.argv[2]).write_bytes(draw(rk, profile))
    finally:
        rk.rk_profile_free(profile)


if __name__ == "__main__":
    main()
