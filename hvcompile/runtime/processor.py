"""What a compiled kernel assumes of the processor. Caches are often shared between unlike machines."""

import contextlib
import functools
import os
import platform
import re
from typing import NamedTuple

# The x86 features that compilers use unasked. The others, such as mitigations, do not bear on a kernel.
_X86_INSTRUCTIONS = re.compile(
    "pni|s?sse|avx|amx|apx|fma|bmi|abm|adx|tbm|xop|f16c|movbe|popcnt|gfni|v?pclmul|cx16|lahf|3dnow"
)


class Processor(NamedTuple):
    model: str
    #: A kernel built for this processor runs on any that has all of these.
    instructions: frozenset[str]


def user_flags() -> str:
    return os.environ.get("HVCOMPILE_CFLAGS", "")


def tuned_for() -> Processor | None:
    """This processor, or None if the user's flags name another as the target."""
    named = re.findall(r"-m(?:arch|cpu)=(\S+)", user_flags())
    return None if named and "native" not in named else _this_processor()


@functools.cache
def _this_processor() -> Processor:
    fields = {}
    with contextlib.suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as stream:
        for line in iter(lambda: stream.readline().strip(), ""):  # the first core's paragraph
            name, _, value = line.partition(":")
            fields[name.strip()] = value.strip()
    names = ("vendor_id", "cpu family", "model", "CPU part", "cpu", "isa")
    model = " ".join(fields[name] for name in names if name in fields) or platform.node()
    x86 = list(filter(_X86_INSTRUCTIONS.match, fields.get("flags", "").split()))
    listed = x86 or fields.get("Features", "").split()
    # Where the system lists no features, only the same model or machine is known to have them all.
    return Processor(model, frozenset(listed or [model]))
