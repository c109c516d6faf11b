"""Slopewise as a user installs it, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from playwright.sync_api import expect

from tests.browser.rig import ROOT, serving


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *arguments, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_opens_the_same_dashboard_and_fits(source, tmp_path, visit):
    home = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    python = home / "bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        source(tmp_path / "source"),
    )
    packages = next(home.glob("lib/*/site-packages"))
    assert {each.name.partition("-")[0] for each in packages.iterdir()} == {"slopewise"}
    # The dependencies are borrowed. A folder named in a .pth file does not run its own .pth files,
    # so the checkout stays off the path.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib") + os.linesep)

    command = str(home / "bin/slopewise")
    assert "y = 1 + 2 * x" in run(command, "fit", "-", input="x,y\n1,3\n2,5\n4,9\n", cwd=tmp_path)
    with serving([command, "--no-browser", "--port"]) as url:
        driver = visit(url).finish()
        expect(driver.readout).to_contain_text("y = 3.4844x + 7.2644")
        expect(driver.page.get_by_test_id("stApp")).to_have_css(
            "background-color", "rgb(13, 17, 25)"
        )
        expect(driver.page.get_by_text("Deploy")).to_have_count(0)
        driver.page.get_by_role("link", name="Fit your data").click()
        expect(driver.page.get_by_text("250MB per file")).to_be_visible()
