"""`nanviz site`, with small stand-ins for the runtime, so that it needs no npm and no browser."""

import base64
import gzip
import hashlib
import io
import json
import re
import sys
import tarfile
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import pytest

from nanviz.cli.commands import site as command
from nanviz.errors import NanvizError
from nanviz.web.builder import bundle, bytecode, runtime
from nanviz.web.inside.folder import Folder
from tests.helpers import ROOT
from tests.web.course import TOY, WEEK_ONE, write_course


@pytest.fixture
def site(nanviz, monkeypatch):
    library = io.BytesIO()
    with zipfile.ZipFile(library, "w") as archive:
        archive.writestr("fractions.py", "")
    names = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "css/xterm.css"]
    names += ["lib/xterm.mjs", "lib/addon-fit.mjs", "lib/addon-unicode11.mjs"]
    files = dict.fromkeys(names, b"") | {
        "LICENSE": b"the licence of xterm",
        "python_stdlib.zip": library.getvalue(),
        "pyodide-lock.json": b'{"info": {}}',
    }
    monkeypatch.setattr(command, "load_runtime", lambda *_: dict.fromkeys(runtime.PACKAGES, files))
    monkeypatch.setattr(command, "find_compiler", lambda: None)
    monkeypatch.setattr(bundle, "LIBRARIES", {"mdurl": "mdurl"})
    return lambda *arguments: nanviz("site", *arguments)


def settings(page):
    return json.loads(re.search(r'id="site">(.*?)</script>', Path(page).read_text("utf-8"))[1])


def test_a_folder_holds_the_lesson_its_engine_and_all_of_nanviz(site, tmp_path):
    Path("unused-toy.toml").write_text(TOY)
    run = site("-o", "out/public", str(write_course(tmp_path)))
    assert (run.status, run.err) == (0, "")
    assert "no Python 3.14 on PATH" in run.out
    found = settings("out/public/index.html")
    assert found["files"] == {"week1.md": WEEK_ONE, "toy.toml": TOY}
    packed = Path("out/public", found["python"]["packages.tar"].partition("?")[0]).read_bytes()
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(packed))) as archive:
        names = set(archive.getnames())
    data = [path for kind in ("toml", "md", "tcss") for path in ROOT.glob(f"nanviz/**/*.{kind}")]
    assert {path.relative_to(ROOT).as_posix() for path in data} <= names
    notices = Path("out/public/nanviz-files/notices.txt").read_text("utf-8")
    for text in ("MPL-2.0", "PSF-2.0", "the licence of xterm", "Will McGugan", "pygments"):
        assert text in notices


def test_one_file_refers_to_no_other_and_a_lesson_stays_text(site):
    Path("toy.toml").write_text(TOY)
    text = "# T\n\n`</script><script>alert(1)` $style\n"
    Path("a.md").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert site("-o", "ONE.HTML", "--engine", "toy.toml", "a.md").status == 0
    found, html = settings("ONE.HTML"), Path("ONE.HTML").read_text("utf-8")
    assert (found["engine"], found["files"]["a.md"]) == ("toy.toml", text)
    assert "<script>alert" not in html and "nanviz-files" not in html
    assert "0x0000000000000054" in html  # 42 in that engine, drawn before Python starts.


def test_lessons_keep_their_order_and_lose_their_notes(site):
    for name in ("week9.md", "week10.md"):
        Path(name).write_text("# T\n\nSee `<!-- this -->`. <!-- Ask Ada. -->\n")
    assert site("-o", "x.HTM", "week9.md", "week10.md").status == 0
    files = settings("x.HTM")["files"]
    assert "Ask Ada" not in Path("x.HTM").read_text("utf-8") and "this" in files["week9.md"]
    assert Folder(files).paths() == ["site/week9.md", "site/week10.md"]


def test_a_transcript_starts_the_site(site):
    Path("start.txt").write_text(":engine ruby\n1 2\n")
    assert "its lines start the site" in site("-o", "x.html", "start.txt").err
    assert settings("x.html")["session"] == ":format 3\n:engine ruby\n:format 1\n1 2\n"


def test_every_fault_is_reported_and_nothing_is_written(site, tmp_path):
    write_course(tmp_path).write_text(WEEK_ONE.replace("0x000000000000002a", "22"))
    Path("bad.toml").write_text("widht = 64")
    Path("other").mkdir()
    Path("other/toy.toml").write_text(TOY + "# different\n")
    run = site("-o", "out", "week1.md", "bad.toml", "gone.md", "toy.toml", "other/toy.toml")
    assert run.status == 1 and not Path("out").exists()
    starts = ["week1.md:8:", "bad.toml:", "cannot read gone.md", "two different", "4 problems"]
    for line, start in zip(run.err.splitlines(), starts, strict=True):
        assert line.startswith(f"nanviz: {start}")


def test_only_an_earlier_site_is_replaced_unasked(site):
    Path("index.html").write_text("my course")
    for output in (".", "index.html"):
        assert "add --force" in site("-o", output).err
    assert Path("index.html").read_text() == "my course"
    assert site("-o", ".", "--force").status == 0
    assert site("-o", ".").status == 0
    assert "is a file" in site("-o", "nanviz-files/notices.txt").err


def test_modules_that_nanviz_needs_are_not_pruned():
    sources = (path.read_text("utf-8") for path in ROOT.glob("nanviz/**/*.py"))
    imported = {
        name for text in sources for name in re.findall(r"^ *(?:from|import) (\w+)", text, re.M)
    }
    files = dict.fromkeys((name + end for name in imported for end in (".py", "/__init__.py")), b"")
    assert "tomllib.py" in files and bundle._pruned(files) == files


def test_bytecode_is_made_only_by_a_matching_python(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(bytecode, "BYTECODE_MAGIC", "00000000")
    assert bytecode.find_compiler() is None
    monkeypatch.setattr(bytecode, "BYTECODE_MAGIC", MAGIC_NUMBER.hex())
    files = {"p/good.py": b"x = 1", "p/bad.py": b"x =", "p/data.toml": b""}
    compiled = bytecode.compiled(files, bytecode.find_compiler())
    assert sorted(compiled) == ["p/bad.py", "p/data.toml", "p/good.pyc"]
    assert compiled["p/good.pyc"].startswith(MAGIC_NUMBER)


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The only package that is wanted, packed in the current folder. There is no npm."""
    Path("LICENSE").write_text("free")
    with tarfile.open("a-b-1.0.tgz", "w:gz") as archive:
        archive.add("LICENSE", "package/LICENSE")
    digest = hashlib.sha512(Path("a-b-1.0.tgz").read_bytes()).digest()
    package = runtime.Package("@a/b", "1.0", base64.b64encode(digest).decode())
    monkeypatch.setattr(runtime, "PACKAGES", (package,))
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    return package


def test_without_npm_the_packages_can_be_passed_in_a_folder(nanviz, package):
    run = nanviz("site", "-o", "out")
    assert run.status == 1 and "`npm pack @a/b@1.0`" in run.err and "--packages DIR" in run.err
    assert runtime.load_runtime(Path(), print) == {package: {"LICENSE": b"free"}}
    assert "there is no" in nanviz("site", "-o", "out", "--packages", "nowhere").err
    Path("a-b-1.0.tgz").write_bytes(b"tampered")
    assert "wrong checksum" in nanviz("site", "-o", "out", "--packages", ".").err


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_what_npm_fetches_is_checked_and_then_cached(package, tmp_path):
    def load_with_npm(script):
        Path("npm").write_text(f"#!/bin/sh\n{script}\n")
        Path("npm").chmod(0o755)
        return runtime.load_runtime(None, print)

    with pytest.raises(NanvizError, match=r"\(offline\).*--packages"):
        load_with_npm("echo offline >&2; exit 1")
    with pytest.raises(NanvizError, match="wrong checksum"):
        load_with_npm("echo tampered > a-b-1.0.tgz")
    assert list(Path("cache/runtime").iterdir()) == []
    fetched = load_with_npm(f"/bin/cp '{tmp_path}/a-b-1.0.tgz' .")
    assert fetched == load_with_npm("exit 1") == {package: {"LICENSE": b"free"}}
