"""A one-line kernel stands for the solvers', which are cached by the same code and take far longer to compile."""

import importlib.util
import pwd
import py_compile
import re
import resource
import shutil
import subprocess
import sys

import grimp
import pytest

from dealproof.compiling.kernels import shaping_modules
from tests.harness import ROOT, environment

SOURCE = "from dealproof.compiling.kernels import kernel\n\n@kernel\ndef double(n):\n    return 2 * n\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(SOURCE)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def compiles(cache):
    """Imports the kernel afresh and calls it. Returns whether it had to be compiled."""
    spec = importlib.util.spec_from_file_location("toy", cache.with_name("toy.py"))
    toy = sys.modules["toy"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(toy)
    assert toy.double(21) == 42
    return bool(toy.double.stats.cache_misses)


def zero_the_middle(data):
    middle = len(data) // 2
    return data[:middle] + bytes(64) + data[middle + 64 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], zero_the_middle])
def test_a_damaged_file_costs_one_compile(cache, damage):
    assert [compiles(cache), compiles(cache)] == [True, False]
    (file,) = cache.rglob("toy.double.*")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(cache), compiles(cache)] == [True, False]


def test_a_cache_that_cannot_be_written_costs_a_compile_and_a_warning(cache, caplog):
    cache.touch()
    assert [compiles(cache), compiles(cache)] == [True, True]
    assert caplog.text.count("cannot keep the compiled solvers") == 1


def test_a_user_with_no_home_gets_a_compile_and_the_way_to_avoid_it(cache, caplog, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert [compiles(cache), compiles(cache)] == [True, True]
    assert caplog.text.count("no home: set NUMBA_CACHE_DIR") == 1
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache))
    assert [compiles(cache), compiles(cache)] == [True, False]


def test_a_program_without_its_source_has_a_cache_too(cache):
    def misses():
        code = "import toy; print(toy.double(21), len(toy.double.stats.cache_misses))"
        return subprocess.check_output([sys.executable, "-c", code], cwd=cache.parent, env=environment(), text=True)

    py_compile.compile(cache.with_name("toy.py"), cache.with_name("toy.pyc"))
    cache.with_name("toy.py").unlink()
    assert [misses(), misses()] == ["42 1\n", "42 0\n"]


def test_a_cache_that_ran_out_of_room_is_filled_once_there_is_some(cache):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        compiled = [compiles(cache), compiles(cache)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [*compiled, compiles(cache), compiles(cache)] == [True, True, True, False]


def test_an_upgrade_that_changes_only_a_shared_helper_compiles_again(cache):
    def count_ones():
        code = "import toy; print(toy.count(7), len(toy.count.stats.cache_misses))"
        return subprocess.check_output([sys.executable, "-Bc", code], cwd=cache.parent, env=environment(), text=True)

    shutil.copytree(ROOT / "dealproof", cache.with_name("dealproof"))
    source = "from dealproof.compiling.kernels import kernel\nfrom dealproof.compiling.intrinsics import ones\n"
    source += "@kernel\ndef count(n):\n    return ones(n)\n"
    cache.with_name("toy.py").write_text(source)
    assert [count_ones(), count_ones()] == ["3 1\n", "3 0\n"]
    shared = cache.with_name("dealproof") / "compiling" / "intrinsics.py"
    shared.write_text(shared.read_text().replace("code.ctpop(bits)", "code.neg(bits)"))
    assert count_ones() == "-7 1\n"


def test_the_hash_covers_every_module_that_a_kernels_module_imports_and_no_rules():
    graph = grimp.build_graph("dealproof", cache_dir=None)
    importers = map(importlib.import_module, graph.find_modules_that_directly_import("dealproof.compiling.kernels"))
    modules = [module.__name__ for module in importers if hasattr(module, "kernel")]
    assert len(modules) > 5
    for module in modules:
        assert {module, *graph.find_upstream_modules(module)} <= set(shaping_modules(module)), module
        assert "dealproof.library" not in shaping_modules(module)


@pytest.mark.slow
def test_what_the_docker_image_compiles_is_used_on_another_processor(cache):
    def compiles_on(processor, **settings):
        code = (
            f"import llvmlite.binding as llvm; llvm.get_host_cpu_name = lambda: {processor}; "
            "import toy; toy.double(1); print(len(toy.double.stats.cache_misses))"
        )
        env = environment(PYTHONPATH=cache.parent, **settings)
        return subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "1\n"

    image = dict(re.findall(r"(NUMBA_CPU_NAME)=(\S+)", (ROOT / "deploy" / "Dockerfile").read_text()))
    assert compiles_on("'the builder'", **image)
    assert not compiles_on("'another'", **image)
