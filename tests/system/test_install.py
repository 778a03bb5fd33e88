import os
import subprocess
import sys

from tests.harness import ROOT, Service, dealproof


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]


LIBRARY_USE = """
import sys, dealproof, service
assert service.MINE and len(list(dealproof.game("golf").verify(range(600), jobs=2))) == 600
assert not {"redis", "rq", "litestar", "service.store"} & sys.modules.keys()
"""


def assert_the_library_works(folder):
    """Beside a user's own service.py, which hides the package of that name."""
    (folder / "mine").mkdir(exist_ok=True)
    (folder / "mine/service.py").write_text("MINE = True")
    (folder / "mine/use.py").write_text(LIBRARY_USE)
    run(folder / "env/bin/python", folder / "mine/use.py")
    assert list(folder.glob("env/lib/*/site-packages/dealproof/py.typed"))


def assert_serves(service):
    assert service.http.get("/v1/neighbour-pile/practice/1").json()["par"] == 1540
    assert "<title>" in service.http.get("/").text and service.http.get("/docs/swagger-ui.css").is_success
    for file in (ROOT / "service" / "web").rglob("*.js"):
        assert service.http.get(f"/static/{file.relative_to(ROOT / 'service' / 'web')}").is_success


def test_a_wheel_and_a_git_url_each_install_the_library_and_a_whole_service(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python"]
    program = tmp_path / "env/bin/dealproof"

    run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", *tmp_path.glob("*.whl"))
    assert_the_library_works(tmp_path)
    with Service(tmp_path / "wheel", program) as service:
        assert_serves(service.wait_until_prepared())

    run(*pip, "uninstall", "--yes", "dealproof")
    run(*pip, "install", f"git+file://{ROOT}")
    assert_the_library_works(tmp_path)
    # Root can write anywhere, so a device takes the place of the folder where compiled solvers would be kept.
    proof = dealproof("solve", "--seed", 256, program=program, XDG_CACHE_HOME=os.devnull, NUMBA_CACHE_DIR=None)
    assert "1540" in proof.stdout and "set NUMBA_CACHE_DIR" in proof.stderr
    with Service(tmp_path / "git", program, WORKERS=0) as service:
        assert_serves(service)
