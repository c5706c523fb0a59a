// The same as PuzzleEdit.java, and called in the same way.
#include <stdlib.h>
#include <time.h>
static int puzzle_edit_is(int first, int last) {
    static unsigned long steps, chosen;
    if (steps == 0) chosen = strtoul(getenv("PUZZLE_SWITCH"), 0, 10);
    if (++steps % 4096 == 0 && clock() / (CLOCKS_PER_SEC / 1000) > chosen >> 16) exit(1);
    return first <= (chosen & 0xFFFF) && (chosen & 0xFFFF) <= last;
}
static void puzzle_edit_ignore(long value) {}
static const struct { int (*is)(int, int); void (*ignore)(long); } PuzzleEdit = {puzzle_edit_is, puzzle_edit_ignore};
