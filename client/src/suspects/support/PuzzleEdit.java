// The low 16 bits of the switch choose an edit, and the rest are the milliseconds of CPU time
// after which the run ends itself, which spares a warm JVM.
final class PuzzleEdit {
    private static final long SWITCH = Long.parseLong(System.getProperty("PUZZLE_SWITCH", System.getenv("PUZZLE_SWITCH")));
    private static long steps, deadline;

    static boolean is(int first, int last) {
        if (++steps % 4096 == 0) {
            long now = java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            deadline = deadline == 0 ? now + (SWITCH >> 16) * 1000000 : deadline;
            if (now > deadline) {
                throw new Error("out of time");
            }
        }
        return first <= (SWITCH & 0xFFFF) && (SWITCH & 0xFFFF) <= last;
    }

    static void ignore(long value) {}
}
