"""Building and caching, when things go wrong."""

import os
import pickle
import shutil
import signal
import subprocess
import sys

import pytest

import hvcompile as hv
from hvcompile.runtime import cache, processor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses sh, signals and file modes")

CALL = """
    import hvcompile as hv
    print(hv.hypervolume([[1, 4], [2, 2], [5, 1]], [6, 6]).value, hv.load().backend_for(2))
"""
NO_ZIG = "    import sys; sys.modules['ziglang'] = None\n"


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A real library, which the stand-in compilers hand out to save time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HVCOMPILE_CACHE", str(tmp_path_factory.mktemp("built")))
        patch.setenv("HVCOMPILE_CFLAGS", "-O0")
        hv.Kernel(hv.load_model("default"), "c").engine(2)
        return next(cache.directory().glob("*.so"))


@pytest.fixture
def site(tmp_path, monkeypatch, built):
    """An empty cache, and a compiler that logs its builds and runs the script `hook` first."""
    body = f"""
        case "$*" in *-shared*) ;; *) exit 0 ;; esac
        while [ "$1" != -o ]; do shift; done
        echo build >> {tmp_path}/log
        [ -f {tmp_path}/hook ] && . {tmp_path}/hook
        cp {built} "$2"
    """
    monkeypatch.setenv("CC", str(script(tmp_path / "cc", body)))
    monkeypatch.setenv("HVCOMPILE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("hvcompile.runtime.errors._said", set())
    return tmp_path


def be_on(monkeypatch, model, instructions):
    described = processor.Processor(model, frozenset(instructions.split()))
    monkeypatch.setattr(processor, "_this_processor", lambda: described)


def builds(site):
    return len((site / "log").read_text().split())


def measure(backend="c"):
    """As a new process would."""
    return hv.Kernel(hv.load_model("default"), backend).hypervolume([[1, 4], [2, 2], [5, 1]], [6, 6]).value


def test_eight_processes_build_at_once(site, start):
    # All wait for the eighth, and each makes different bytes, as a compiler that embeds paths does.
    (site / "hook").write_text(f"""
        until [ $(wc -l < {site}/log) -ge 8 ]; do sleep 0.05; done
        cp() {{ cat "$1" > "$2"; echo $$ >> "$2"; }}
    """)
    for process in [start(CALL) for _ in range(8)]:
        assert process.communicate(timeout=300) == ("19.0 c\n", "")
    assert measure() == 19 and builds(site) == 8


def test_a_kill_in_mid_build_leaves_nothing_to_trip_on(site, start):
    (site / "hook").write_text('echo half > "$2"; kill -9 $PPID; exit 1')
    assert start(CALL, TMPDIR=site).wait(timeout=300) == -signal.SIGKILL
    (site / "hook").unlink()
    assert measure() == 19 and builds(site) == 2


@pytest.mark.parametrize("pattern", ["*.so", "*.entry"])
@pytest.mark.parametrize("damage", ["half", "empty", "flipped", "missing"])
def test_a_damaged_entry_is_rebuilt(site, pattern, damage):
    assert measure() == measure() == 19 and builds(site) == 1
    (file,) = cache.directory().glob(pattern)
    content = file.read_bytes()
    half = len(content) // 2
    file.unlink()  # This process has the old one mapped.
    if damage != "missing":
        flipped = content[:half] + bytes([content[half] ^ 1]) + content[half + 1 :]
        file.write_bytes({"half": content[:half], "empty": b"", "flipped": flipped}[damage])
    assert measure() == measure() == 19 and builds(site) == 2


def test_a_read_only_cache(site, run):
    prefix = ()
    if os.geteuid() == 0:  # Root writes anywhere, unless it gives that right up.
        prefix = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
        if not shutil.which("setpriv"):
            pytest.skip("needs setpriv when run as root")
    cache.directory().mkdir(0o500, parents=True)
    out, err = run(CALL, prefix)
    assert out == "19.0 c" and err.count("cannot keep kernels") == 1
    cache.directory().chmod(0o700)
    measure()
    cache.directory().chmod(0o500)
    assert run(CALL, prefix) == ("19.0 c", "") and builds(site) == 2
    cache.directory().chmod(0o700)


def test_a_cache_that_is_no_directory(site):
    (site / "cache").touch()
    with pytest.warns(hv.FallbackWarning, match="cannot keep kernels"):
        assert measure() == 19


def test_the_cache_is_private(site):
    mask = os.umask(0)
    try:
        measure()
    finally:
        os.umask(mask)
    assert cache.directory().stat().st_mode & 0o777 == 0o700
    cache.directory().chmod(0o777)
    with pytest.warns(hv.FallbackWarning, match="other users can write"):
        assert measure() == 19
    assert builds(site) == 2


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a file away")
def test_another_users_cache_is_not_trusted(site):
    measure()
    os.chown(cache.directory(), 12345, -1)
    with pytest.warns(hv.FallbackWarning, match="other users can write"):
        measure()
    assert builds(site) == 2


def test_the_key_follows_the_formula_flags_and_processor(site, monkeypatch):
    measure()
    hv.Kernel(hv.Model("other", "cover", 0.123), "c").engine(2)
    monkeypatch.setenv("HVCOMPILE_CFLAGS", "-g")
    measure()
    be_on(monkeypatch, "another", "avx2")
    measure()
    assert builds(site) == 4


def test_without_a_compiler_any_kernel_that_can_run_serves(site, monkeypatch):
    be_on(monkeypatch, "builder", "sse2 avx2")
    measure()
    monkeypatch.setenv("CC", str(site / "missing"))
    be_on(monkeypatch, "newer", "sse2 avx2 avx512f")
    assert measure() == 19
    be_on(monkeypatch, "older", "sse2")
    with pytest.raises(hv.CompileError):
        measure()


def test_a_kernel_for_a_named_target_serves_every_processor(site, monkeypatch):
    monkeypatch.setenv("HVCOMPILE_CFLAGS", "-march=x86-64")
    measure()
    be_on(monkeypatch, "older", "sse2")
    assert measure() == 19 and builds(site) == 1


def test_the_container_recipe(site, run):
    """Root fills the cache with `CC` set. Another user reads it, with no compiler and no right to write."""
    run(CALL)
    subprocess.run(["chmod", "-R", "a+rX,a-w", site / "cache"], check=True)
    other_user = "    import os; os.geteuid = lambda: 10001\n" if os.geteuid() == 0 else ""
    assert run(NO_ZIG + other_user + CALL, CC="", PATH=site / "nowhere") == ("19.0 c", "")
    assert len(list((site / "cache").iterdir())) == 1
    subprocess.run(["chmod", "-R", "u+w", site / "cache"], check=True)


def test_a_full_cache_drops_only_its_oldest_files(site, monkeypatch):
    monkeypatch.setattr(cache, "_MAX_FILES", 4)
    cache.store("0" * 32, "text")
    (cache.directory() / "notes.txt").touch()
    for number in range(1, 5):
        for file in cache.directory().iterdir():
            os.utime(file, (0, file.stat().st_mtime - 10))
        cache.store(str(number) * 32, "text")
    assert sorted(file.name[0] for file in cache.directory().iterdir()) == ["2", "3", "4", "n"]


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        ("echo 'x.c:1: error: out of cheese' >&2; exit 1", "out of cheese"),
        ("exit 0", "no library"),
        ('echo junk > "$2"; exit 0', "cannot be loaded"),
    ],
)
def test_a_failing_compiler(site, hook, message):
    (site / "hook").write_text(hook)
    with pytest.raises(hv.CompileError, match=message):
        measure("c")
    with pytest.warns(hv.FallbackWarning, match=message) as caught:
        assert measure("auto") == measure("auto") == 19
    assert len(caught) == 1 and caught[0].filename == __file__
    (site / "hook").unlink()
    assert measure("c") == 19


def test_no_compiler_is_said_once(site, run):
    more = "    print(hv.hypervolume([[1, 1, 1]], 2).value)\n    import sys; print('sympy' in sys.modules)"
    for generated in (True, False):
        out, err = run(NO_ZIG + CALL + more, CC="", PATH=site / "nowhere")
        assert out == f"19.0 numpy\n1.0\n{generated}" and err.count("no C compiler was found") == 1
        assert "`cc` extra" in err


def test_a_pickle_opens_where_there_is_no_compiler(site, monkeypatch):
    selector = hv.Kernel(hv.Model("pickled", "cover", 0.5), "c").Selector(2, 2, 6)
    selector.push_many([[1, 4], [2, 2]])
    saved = pickle.dumps(selector)
    shutil.rmtree(site / "cache")
    monkeypatch.setenv("CC", str(site / "missing"))
    with pytest.warns(hv.FallbackWarning, match="no C compiler"):
        assert pickle.loads(saved).push([5, 1]) == 2


def test_a_cached_kernel_needs_no_compiler_and_nothing_heavy(site, run):
    measure()
    (site / "cc").unlink()
    out, err = run(CALL + "    import sys; print(*sys.modules)")
    heavy = {"sympy", "jinja2", "deap", "pygmo", "matplotlib", "pycparser", "cffi", "pandas"}
    assert out.startswith("19.0 c") and not err and not heavy & set(out.split())
