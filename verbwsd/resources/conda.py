"""Packages from conda-forge, the source that closed networks can reach. No conda install is needed."""

from pathlib import Path

from verbwsd.resources.download import download


def channel_address() -> str:
    from rattler import Channel

    return Channel("conda-forge").base_url.rstrip("/")


def download_package(file: str, sha256: str, scratch: Path) -> Path:
    """`file` is the package's path in the channel, from its platform on."""
    return download(f"{channel_address()}/{file}", scratch, sha256)
