"""What pip does not bring, fetched on first use into the user's cache."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from kgbuild.errors import KgbuildError


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("KGBUILD_CACHE") or platformdirs.user_cache_dir("kgbuild"))


def cached(name: str, description: str, fetch: Callable[[Path], None]) -> Path:
    """The folder `name` in the cache, which `fetch` fills if it is not there yet."""
    root = cache_folder()
    target, finished = root / name, root / f"{name}.done"
    if not (finished.exists() and target.exists()):
        from filelock import FileLock

        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / f"{name}.lock"):
            if not (finished.exists() and target.exists()):
                print(f"Fetching {description} into {target} (once)", file=sys.stderr)
                shutil.rmtree(target, ignore_errors=True)
                target.mkdir()
                fetch(target)
                finished.touch()
    return target


def conda_package(name: str, version: str, dependencies: bool = True) -> Path:
    """A prefix with a package from conda-forge installed in it."""

    def fetch(prefix: Path) -> None:
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        import rattler

        async def install() -> None:
            spec = f"{name} {version}.*"
            if dependencies:
                machine = rattler.VirtualPackage.detect()
                records = await rattler.solve(["conda-forge"], [spec], virtual_packages=machine)
                await rattler.install(records, prefix, show_progress=sys.stderr.isatty())
            else:
                found = await rattler.Gateway().query(
                    ["conda-forge"], ["noarch"], [spec], recursive=False
                )
                record = next(record for records in found for record in records)
                from rattler.package_streaming import download_and_extract

                await download_and_extract(rattler.Client(), record.url, prefix, record.sha256)

        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook already runs an event loop
                thread.submit(asyncio.run, install()).result()
        except Exception as error:  # rattler's errors share no base class
            raise KgbuildError(
                f"Could not fetch {name} {version} from conda-forge ({error}). "
                "Check the network, or install it yourself."
            ) from None

    return cached(f"{name}-{version}", f"{name} {version}", fetch)
