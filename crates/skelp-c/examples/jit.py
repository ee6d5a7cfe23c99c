"""Compiles a function that calls back into Python, and runs it: jit.py PATH/TO/libskelp_c.so"""

import sys
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_void_p,
    cast,
)

SOURCE = b"""
declare void @report(i64)

define i64 @square(i64 %x) {
  call void @report(i64 %x)
  %y = mul i64 %x, %x
  ret i64 %y
}"""

Resolve = CFUNCTYPE(c_void_p, c_void_p, c_char_p)


class Host(Structure):
    _fields_ = (("resolve", Resolve), ("context", c_void_p), ("debugger", c_bool), ("perf", c_bool))


class Error(Structure):
    _fields_ = (("kind", c_int), ("message", c_char_p))


def report(number: int) -> None:
    print("squaring", number)


# It must outlive the module.
REPORT = CFUNCTYPE(None, c_int64)(report)


def resolve(_context: int | None, name: bytes) -> int | None:
    return cast(REPORT, c_void_p).value if name == b"report" else None


def main(library: str) -> None:
    skelp = CDLL(library)
    skelp.skelp_jit_load.restype = POINTER(Error)
    skelp.skelp_jit_address.restype = c_void_p

    module = c_void_p()
    host = Host(Resolve(resolve))
    error = skelp.skelp_jit_load(SOURCE, c_size_t(len(SOURCE)), None, byref(host), byref(module))
    if error:
        message = error.contents.message.decode()
        skelp.skelp_error_free(error)
        sys.exit(message)
    square = CFUNCTYPE(c_int64, c_int64)(skelp.skelp_jit_address(module, b"square"))
    print(square(12))
    skelp.skelp_jit_free(module)


if __name__ == "__main__":
    main(sys.argv[1])
