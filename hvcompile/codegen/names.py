"""Which names a build may take. A name becomes a C prefix, a header and a Python module."""

import keyword
from sys import stdlib_module_names

from hvcompile.model import ModelError
from hvcompile.model.model import check_identifier

_C_KEYWORDS = """
alignas alignof auto bool break case char const constexpr continue default do double else enum extern false
float for goto if inline int long nullptr register restrict return short signed sizeof static static_assert
struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while
"""
_CPP_KEYWORDS = """
and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept
const_cast consteval constinit decltype delete dynamic_cast explicit export friend mutable namespace new
noexcept not not_eq operator or or_eq private protected public reinterpret_cast requires static_cast template
this throw try typeid typename using virtual wchar_t xor xor_eq
"""
# With its directory on the include path, NAME.h would stand in for one of these.
_HEADERS = """
alloca assert complex ctype endian errno fcntl features fenv immintrin inttypes iso646 limits locale malloc
math memory pthread sched setjmp signal stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio
stdlib stdnoreturn string strings tgmath threads time uchar unistd wchar wctype
"""
# Beyond sys.stdlib_module_names: what generated code imports, and what newer Pythons add.
_OTHER_MODULES = "annotationlib compression hvcompile numpy tomllib"


def check_name(name: str) -> str:
    """`name`, if files can be built under it."""
    check_identifier(name)
    folded = name.lower()  # some file systems ignore case
    faults = (
        (name in _C_KEYWORDS.split(), "is a keyword in C"),
        (name in _CPP_KEYWORDS.split(), "is a keyword in C++"),
        (keyword.iskeyword(name), "is a keyword in Python"),
        ("__" in f"_{name}_", "would make names that C and C++ reserve (an underscore at an end, or two)"),
        (folded in _HEADERS.split(), f"would hide the C header {folded}.h"),
        (
            folded in {module.lower() for module in (*stdlib_module_names, *_OTHER_MODULES.split())},
            f"would hide the Python module {folded}",
        ),
    )
    for found, fault in faults:
        if found:
            raise ModelError(f"name: {name!r} {fault}; choose another with --name")
    return name
