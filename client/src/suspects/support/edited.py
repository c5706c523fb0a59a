# Runs a source with one edit. The low 16 bits of the switch choose it, and the rest are the
# milliseconds of CPU time after which the run ends itself, which spares a warm server.


def run_edited(source: str, edits: "list[tuple[int, int, str]]") -> None:
    milliseconds, number = divmod(int(__import__("os").environ["PUZZLE_SWITCH"]), 1 << 16)
    # Unlike `signal`, this takes no time to import.
    signal = __import__("_signal")
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, milliseconds / 1000)
    start, end, text = edits[number - 1] if number else (0, 0, "")
    exec(source.encode()[:start].decode() + text + source.encode()[end:].decode(), globals())
