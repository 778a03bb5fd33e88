import shutil
import subprocess
import sys
import zipfile

from tests.harness import ROOT, Service


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


LIBRARY_USE = """
import sys, dealproof, service
assert service.MINE and len(list(dealproof.game("golf").verify(range(600), jobs=2))) == 600
assert not {"redis", "rq", "litestar", "service.store", "jinja2"} & sys.modules.keys()
from dealproof.report import Entry, page
assert "<svg" in page("Levels", [Entry("one", {"win_rate": 0.5}, {"covered_by": [[]]})])
"""


def assert_the_library_works(folder):
    """Beside a user's own service.py, which hides the package of that name."""
    (folder / "mine").mkdir()
    (folder / "mine/service.py").write_text("MINE = True")
    (folder / "mine/use.py").write_text(LIBRARY_USE)
    run(folder / "env/bin/python", folder / "mine/use.py")
    assert list(folder.glob("env/lib/*/site-packages/dealproof/py.typed"))


def assert_serves(service):
    assert service.http.get("/v1/neighbour-pile/practice/1").json()["par"] == 1540
    assert "<title>" in service.http.get("/").text and service.http.get("/docs/swagger-ui.css").is_success
    for file in (ROOT / "service" / "web").rglob("*.js"):
        assert service.http.get(f"/static/{file.relative_to(ROOT / 'service' / 'web')}").is_success


def commit_the_working_tree(clone):
    """pip installs a commit, and the project's last one lacks whatever is being tested."""
    for name in run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in ["init"], ["add", "--all"], ["commit", "--message", "The working tree"]:
        run(*git, *command)


def test_a_wheel_and_a_git_url_each_install_the_library_and_a_whole_service(tmp_path):
    commit_the_working_tree(tmp_path / "clone")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python"]
    run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", f"git+file://{tmp_path / 'clone'}")
    assert_the_library_works(tmp_path)
    with Service(tmp_path / "data", tmp_path / "env/bin/dealproof", GAMES="neighbour-pile") as service:
        assert_serves(service.wait_until_prepared())

    # A wheel that is built from the source archive holds the very files that were just tried.
    run(sys.executable, "-m", "build", "--outdir", tmp_path, tmp_path / "clone")
    (site,) = tmp_path.glob("env/lib/python*/site-packages")
    files = [file for name in ("dealproof", "service", "workers") for file in (site / name).rglob("*.*")]
    installed = {file.relative_to(site).as_posix(): file.read_bytes() for file in files if file.suffix != ".pyc"}
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        assert {name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" not in name} == installed
