"""Notes as people and their editors save them."""

# ruff: noqa: E501

HAND_WRITTEN = {
    "custom.md": b"---\n# who to ask\ntags:   [ops,  'db']   # aligned\nowner: Ana\ntype: []\n---\n<!-- draft -->\nBackups run nightly.\n",
    "windows.md": b"\xef\xbb\xbf---\r\nowner: Bram\r\n---\r\n# Parking\r\n\r\nVisitors park on level two.\r\n",
    "plain.md": b"Invoices are paid within thirty days.",
    "broken.md": b"---\nowner: [Ana\nstatus: : x\n---\nThe boiler is serviced in May.\n",
}

OBSIDIAN = {
    "Notes/2024-01-09 Call with Mira.md": b'---\npeople:\n  - "[[Mira Holt]]"\ndate: 2024-01-09\n---\n- On [[Tides|the tides]]',
    "People/Mira Holt.md": b'---\ncategories:\n  - "[[People]]"\nbirthday:\nplace:\n  - "12.5"\n---\n',
    "Daily/2024-01-09.md": b"## Notes\n\n![[Daily.base#Today]]",
    "Tides.md": "---\ntags:\n  - 0🌊\n---\n> [!note]\n> High\twater  \n\n\n".encode(),
    "Empty.md": b"",
}

UNFINISHED = "# Gateway\n\n<<<<<<< HEAD\nThe timeout is 30 s\n=======\nThe timeout is 90 s\n>>>>>>> main\n"


def put(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.md")}
