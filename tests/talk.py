"""Short ways to say things to a vault, and to run a program beside the test."""

import subprocess
import sys
import textwrap


def say(vault, text, *, name=None, role="user", id=None, metadata=None, **options):
    message = {"role": role, "content": text, "name": name, "id": id, "metadata": metadata}
    return vault.observe([message], **options)


def texts(records):
    return [record.text for record in getattr(records, "items", records)]


def start(program, *arguments, **options):
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, **pipes, **options)


def finish(process, stdin=None):
    """Wait for a program to succeed, and return what it printed."""
    output, errors = process.communicate(stdin, timeout=300)
    assert process.returncode == 0, errors
    return output


def release_together(processes):
    """Let programs that print a line and then wait for one all go on at once."""
    for process in processes:
        assert process.stdout.readline(), process.stderr.read()
    for process in processes:
        process.stdin.write("\n")
        process.stdin.flush()
