package puzzled;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

// Runs a program in a new class loader for each request, so that its static fields start afresh:
// Launcher FOLDER CLASS ARGUMENT..., or Launcher JAR. The protocol is described in warm.rs.
public final class Launcher extends ClassLoader {
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream ERR = new FileOutputStream(FileDescriptor.err);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Map<String, byte[]> CLASS_FILES = new java.util.concurrent.ConcurrentHashMap<>();
    private static Path classes;
    private static volatile Launcher current;

    private volatile boolean hasEnded;
    private volatile int code;
    private long cpuNanoseconds, allocated;

    private Launcher() {
        super(ClassLoader.getSystemClassLoader().getParent());
    }

    public static void main(String[] arguments) throws Exception {
        classes = Paths.get(arguments[0]);
        List<String> command = new ArrayList<>(Arrays.asList(arguments).subList(1, arguments.length));
        if (command.isEmpty()) {
            command.add(new java.util.jar.JarFile(arguments[0]).getManifest().getMainAttributes().getValue("Main-Class"));
            classes = FileSystems.newFileSystem(classes, (ClassLoader) null).getPath("/");
        }
        String mainClass = command.remove(0);
        BufferedReader requests = new BufferedReader(new FileReader(FileDescriptor.in));
        ThreadGroup group = new ThreadGroup("main");
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> thrown.printStackTrace());
        new Launcher().writeTrailers();
        for (String request; (request = requests.readLine()) != null; ) {
            System.setProperty("PUZZLE_SWITCH", request);
            forgetStandardInput();
            try (InputStream input = new FileInputStream(System.getenv("PUZZLE_INPUT"))) {
                Launcher run = current = new Launcher();
                System.setIn(new BufferedInputStream(input));
                System.setOut(run.printStream(OUT));
                System.setErr(run.printStream(ERR));
                long started = System.nanoTime();
                Thread main = new Thread(group, () -> run.callMain(mainClass, command.toArray(new String[0])), "main");
                main.setContextClassLoader(run);
                main.start();
                main.join();
                // A thread that outlives its run could disturb the next, so then this JVM ends.
                for (Thread[] next = new Thread[1]; group.enumerate(next) > 0; ) {
                    boolean shouldHaveEnded = run.hasEnded || next[0].isDaemon();
                    next[0].join(100);
                    if (shouldHaveEnded && next[0].isAlive()) {
                        Runtime.getRuntime().halt(1);
                    }
                    run.cpuNanoseconds = System.nanoTime() - started;
                }
                run.writeTrailers();
            }
        }
        Runtime.getRuntime().halt(0);
    }

    // Stands in for System.exit in the program's classes.
    public static void exit(int code) {
        current.code = code & 0xFF;
        current.hasEnded = true;
        throw new Error("System.exit");
    }

    // Java 25's `IO.readln` keeps a reader of the last run's input.
    private static void forgetStandardInput() throws IllegalAccessException {
        try {
            Field reader = Class.forName("java.lang.IO").getDeclaredField("br");
            reader.setAccessible(true);
            reader.set(null, null);
        } catch (ClassNotFoundException | NoSuchFieldException otherJava) {
            // There is nothing to forget.
        }
    }

    private void writeTrailers() throws IOException {
        hasEnded = true;
        byte[] trailer = ("\0end of run " + code + " " + cpuNanoseconds / 1000 + " " + allocated + "\n").getBytes("UTF-8");
        OUT.write(trailer);
        ERR.write(trailer);
    }

    // Like the JVM's own stream, but it cannot be closed, and what comes after the run's end is lost.
    private PrintStream printStream(OutputStream output) {
        return new PrintStream(new ByteArrayOutputStream() {
            @Override
            public synchronized void flush() throws IOException {
                output.write(buf, 0, hasEnded ? 0 : count);
                reset();
            }
        }, true);
    }

    private void callMain(String mainClass, String[] arguments) {
        try {
            // Since Java 25, `main` need not be static, nor take arguments.
            Class<?> owner = Class.forName(mainClass, true, this);
            Method main;
            try {
                main = owner.getDeclaredMethod("main", String[].class);
            } catch (NoSuchMethodException takesNone) {
                main = owner.getDeclaredMethod("main");
            }
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.setAccessible(true);
            main.invoke(instance, Arrays.copyOf(new Object[] {arguments}, main.getParameterCount()));
        } catch (Throwable thrown) {
            if (!hasEnded) {
                code = 1;
                (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown).printStackTrace();
            }
        }
        cpuNanoseconds = Math.max(0, THREADS.getCurrentThreadCpuTime());
        if (THREADS instanceof com.sun.management.ThreadMXBean) {
            long id = Thread.currentThread().getId();
            allocated = Math.max(0, ((com.sun.management.ThreadMXBean) THREADS).getThreadAllocatedBytes(id));
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.equals(Launcher.class.getName())) {
            return Launcher.class;
        }
        try {
            if (!CLASS_FILES.containsKey(name)) {
                CLASS_FILES.put(name, redirectExit(Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"))));
            }
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
        byte[] bytes = CLASS_FILES.get(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    // Points a class file's references to System.exit at this class, by editing its constant pool.
    private static byte[] redirectExit(byte[] file) throws IOException {
        final int utf8 = 1, classInfo = 7, methodReference = 10, countOffset = 8;
        // The size of an entry after its tag, for each tag. Text has its length on top.
        final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(countOffset);
        int[] starts = new int[count];
        String[] texts = new String[count];
        int end = countOffset + 2;
        for (int entry = 1; entry < count; entry++) {
            int tag = file[end];
            starts[entry] = ++end;
            if (tag == utf8) {
                texts[entry] = new DataInputStream(new ByteArrayInputStream(file, end, file.length)).readUTF();
                end += bytes.getChar(end);
            }
            end += sizes[tag];
            // A long or a double takes two entries.
            entry += sizes[tag] / 8;
        }
        for (int start : starts) {
            if (start > 0 && file[start - 1] == methodReference
                    && texts[bytes.getChar(starts[bytes.getChar(start)])].equals("java/lang/System")
                    && texts[bytes.getChar(starts[bytes.getChar(start + 2)])].equals("exit")) {
                bytes.putChar(start, (char) (count + 1));
            }
        }
        bytes.putChar(countOffset, (char) (count + 2));
        byte[] name = Launcher.class.getName().replace('.', '/').getBytes("UTF-8");
        ByteBuffer edited = ByteBuffer.allocate(file.length + name.length + sizes[utf8] + sizes[classInfo] + 2);
        edited.put(file, 0, end);
        edited.put((byte) utf8).putChar((char) name.length).put(name);
        edited.put((byte) classInfo).putChar((char) count);
        return edited.put(file, end, file.length - end).array();
    }
}
