"""The one downloader. pooch fetches, checks and retries; this decides what is worth retrying, and words the errors."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from verbwsd import limits
from verbwsd.errors import ResourceError
from verbwsd.progress import bar

RETRIES = 2
_TIMEOUTS = 4, 120  # Seconds to connect, and to wait for the next bytes.
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


def download(url: str, scratch: Path, checksum: str | None) -> Path:
    """Fetch `url` into the folder `scratch`. `checksum` is a SHA-256, or names its algorithm as in `md5:…`."""
    import pooch
    import requests

    def silence(_: object) -> bool:
        return False

    name = unquote(url.rpartition("/")[2])
    store = pooch.Pooch(scratch, "", registry={name: checksum}, urls={name: url}, retry_if_failed=RETRIES)
    pooch.get_logger().addFilter(silence)
    try:
        return Path(store.fetch(name, downloader=_attempt))
    except requests.HTTPError as error:
        raise ResourceError(str(error)) from None
    except requests.RequestException as error:
        raise ResourceError(f"{url}: the download was cut off ({type(error).__name__})") from None
    except ValueError:
        raise ResourceError(f"{url}: wrong checksum; the file has changed, or a proxy answered in its place") from None
    finally:
        pooch.get_logger().removeFilter(silence)


def _attempt(url: str, file: str, _: object) -> None:
    """pooch tries again after an error of requests. What another try would not mend is raised as ours."""
    import pooch
    import requests
    from urllib3.exceptions import MaxRetryError

    with closing(_Progress(url, file)) as progress:
        fetch = pooch.HTTPDownloader(progress, 1 << 20, timeout=_TIMEOUTS, hooks={"response": _refuse_for_good})
        try:
            fetch(url, file, None)
        except requests.ConnectionError as error:
            if error.args and isinstance(error.args[0], MaxRetryError):  # No connection was made: we are offline.
                raise ResourceError(f"{url}: cannot connect ({type(error).__name__})") from None
            raise


def _refuse_for_good(response: Any, **_: object) -> None:
    if response.is_redirect or response.status_code in _PASSING_STATUSES:
        return
    if not response.ok:
        raise ResourceError(f"{response.url}: refused with status {response.status_code} ({response.reason})")
    if response.headers.get("content-type", "").startswith("text/html"):
        raise ResourceError(f"{response.url}: a web page came in place of the file; a proxy may be blocking it")


class _Progress:
    """What pooch expects of a bar. It also stops a download that passes our limit."""

    def __init__(self, url: str, file: str) -> None:
        self.total = 0
        self._url, self._file = url, file
        self._shown = bar(url.rpartition("/")[2], None, unit="B", unit_scale=True)

    def update(self, _: int) -> None:
        size = os.path.getsize(self._file)
        if max(size, self.total) > limits.FILE_BYTES:
            raise ResourceError(f"{self._url}: over the limit of {limits.FILE_BYTES >> 20:,} MB")
        self._shown.total = self.total or None
        self._shown.update(size - self._shown.n)

    def reset(self) -> None:
        pass

    def close(self) -> None:
        self._shown.close()
