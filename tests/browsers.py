"""Find Chromium for the tests and benchmarks. Run this file to install one if there is none."""

import os
import shutil
import subprocess
import sys


def chromium_path():
    """The one on PATH, or None for Playwright's own."""
    return shutil.which("chromium") or shutil.which("google-chrome")


def install():
    is_debian_root = shutil.which("apt-get") and os.geteuid() == 0 and not shutil.which("snap")
    if not chromium_path() and is_debian_root:
        subprocess.run(
            "apt-get update -qq && apt-get install -y -qq chromium fonts-liberation", shell=True, check=False
        )
    if not chromium_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
