"""What the secret finder withholds from a public set, and how long it takes.

python -m benchmarks.withholding --data FOLDER
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import datasets
from wellkept.language.secrets import find_secrets, withhold

MEGABYTE = 1_000_000
HOSTILE = [
    *("a", "4", " ", "4111 ", "password", "password ", "password is ", "password for a ", "pwd='", "pin ", "pw:\n"),
    *("pwd=a1b2 ", "token=", "secret to a ", "bearer ", "curl "),
    *("eyJ", "eyJ-", "eyJaaaaaaaaa.", "sk-", "://", "://a:@"),
    *("-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----", "4111" + "1111" * 3 + " "),
]


def seconds(work: Callable[[str], object], texts: Sequence[str], repeats: int = 3) -> float:
    """The least processor time that it takes for all the texts."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        for text in texts:
            work(text)
        times.append(time.process_time() - start)
    return min(times)


def show_hits(messages: Sequence[str]) -> None:
    hits = [(text, found) for text in messages if (found := find_secrets(text))]
    for text, found in hits:
        for start, end, kind in found:
            print(f"{kind}: {text[max(start - 60, 0) : start]!r} {text[start:end][:80]!r} {text[end : end + 30]!r}")
    print(f"{sum(len(found) for _, found in hits)} redactions in {len(hits)} of {len(messages):,} distinct messages")


def show_speed(messages: Sequence[str], compare: bool) -> None:
    short = [text for text in messages if 125 <= len(text) <= 175]
    print(
        f"{len(short):,} messages of 125 to 175 characters: {seconds(withhold, short) / len(short) * 1e6:.1f} µs each"
    )
    if compare:
        print(f"  detect-secrets: {seconds(detect_secrets(), short, 1) / len(short) * 1e6:.0f} µs each")
    size = sum(map(len, messages)) / MEGABYTE
    print(f"All {size:.0f} million characters: {seconds(withhold, messages, 1) / size * 1e3:.0f} ms a million")
    worst, piece = max((seconds(withhold, [it * (MEGABYTE // len(it))], 1), it) for it in HOSTILE)
    print(f"The slowest of {len(HOSTILE)} hostile texts of a million characters, {piece!r} repeated: {worst:.2f} s")


def detect_secrets() -> Callable[[str], object]:
    """Its default detectors at their fastest: called directly, without its filters or its two entropy detectors."""
    from detect_secrets.settings import default_settings, get_plugins

    with default_settings():
        plugins = [it for it in get_plugins() if "Entropy" not in type(it).__name__]
    return lambda text: [found for plugin in plugins for found in plugin.analyze_string(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", choices=datasets.READERS, default="longmemeval")
    parser.add_argument("--hits-only", action="store_true")
    parser.add_argument("--compare", action="store_true", help="also time detect-secrets, which must be installed")
    options = parser.parse_args()
    histories = datasets.read(options.set, options.data)
    messages = list(dict.fromkeys(message.text for history in histories for message in history.messages))
    show_hits(messages)
    if not options.hits_only:
        show_speed(messages, options.compare)


if __name__ == "__main__":
    main()
