"""Secrets that open nothing. Each is put together here, so that no scanner takes the repository for leaking."""

NOISE = "q7Lm2Xv9" + "Rt4Kp8Zs" + "1Nb6Hd3W" + "y5Jc0Fg7" + "Ua2Ei9Oo" + "4Tx8Vr1M"
PASSWORD = "Tr0mbone-" + "Halibut-62"
API_KEY = "sk-" + "proj-" + NOISE
CARD = "4539 1488 " + "0343 6467"
KEY_LINES = ["MIIEvQIB" + NOISE + "ADANBgkq", "hkiG9w0B" + NOISE[::-1] + "AQEF+/SC", "BKcwggSj" + "Ag=="]
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


def armoured(kind="PRIVATE KEY", lines=KEY_LINES):
    return "\n".join([f"-----BEGIN {kind}-----", *lines, f"-----END {kind}-----"])


PRIVATE_KEY = armoured()
TRACES = [PASSWORD, "Tr0mbone", "Halibut", NOISE, NOISE[::-1], "BKcwggSj", CARD, CARD.replace(" ", "")]


def traces_in(content):
    """Which of the secrets, or of the words that they would be indexed as, are in some text or bytes."""
    content = (content if isinstance(content, bytes) else str(content).encode()).lower()
    return [trace for trace in TRACES if trace.lower().encode() in content]
