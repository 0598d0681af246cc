"""Find Chromium, Firefox and Redis for the tests and benchmarks. Run this file to install them."""

import os
import shutil
import subprocess
import sys


def chromium_path():
    """The one on PATH, or None for Playwright's own."""
    return shutil.which("chromium") or shutil.which("google-chrome")


def quick_chromium_path():
    """Its headless shell draws no windows, and so opens a new user's first page in half the time."""
    return shutil.which("chromium-headless-shell") or chromium_path()


def firefox_path():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def redis_path():
    return shutil.which("redis-server") or shutil.which("valkey-server")


def install_from_debian(packages):
    """Only as root, and not on Ubuntu, whose browsers are snaps."""
    if shutil.which("apt-get") and os.geteuid() == 0 and not shutil.which("snap"):
        command = f"apt-get update -qq && apt-get install -y -qq {packages}"
        subprocess.run(command, shell=True, check=False)


def install():
    if not chromium_path():
        install_from_debian("chromium fonts-liberation")
    if not chromium_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    elif quick_chromium_path() == shutil.which("chromium"):
        install_from_debian("chromium-headless-shell")
    if not firefox_path():
        install_from_debian("firefox-esr")
    if not redis_path():
        install_from_debian("--no-install-recommends redis-server")


if __name__ == "__main__":
    install()
