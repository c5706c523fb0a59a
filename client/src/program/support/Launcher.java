package puzzled;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/**
 * Runs a program in a new class loader for each request, so that its static fields start afresh:
 * Launcher FOLDER CLASS ARGUMENT..., or Launcher JAR. The protocol is described in warm.rs.
 */
public final class Launcher {
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream ERR = new FileOutputStream(FileDescriptor.err);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Map<String, byte[]> CLASS_FILES = new ConcurrentHashMap<>();

    private static URLClassLoader files;
    private static volatile Run current;

    public static void main(String[] arguments) throws Exception {
        files = new URLClassLoader(new URL[] {new File(arguments[0]).toURI().toURL()}, null);
        String mainClass = arguments.length > 1 ? arguments[1] : mainClassOf(arguments[0]);
        String[] rest = Arrays.copyOfRange(arguments, Math.min(2, arguments.length), arguments.length);
        BufferedReader requests = new BufferedReader(new FileReader(FileDescriptor.in));
        ThreadGroup group = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                thrown.printStackTrace();
            }
        };
        writeTrailers(0, 0, 0);
        for (String request; (request = requests.readLine()) != null; ) {
            System.setProperty("PUZZLE_SWITCH", request.split(" ")[0]);
            forgetStandardInput();
            try (InputStream input = new FileInputStream(System.getenv("PUZZLE_INPUT"))) {
                Run run = new Run(mainClass, rest.clone());
                current = run;
                System.setIn(new BufferedInputStream(input));
                System.setOut(run.printStream(OUT));
                System.setErr(run.printStream(ERR));
                long started = System.nanoTime();
                Thread main = new Thread(group, run, "main");
                main.setContextClassLoader(run);
                main.start();
                main.join();
                if (group.activeCount() > 0) {
                    awaitThreads(group, run);
                    run.cpuNanoseconds = System.nanoTime() - started;
                }
                run.hasEnded = true;
                writeTrailers(run.code, run.cpuNanoseconds / 1000, run.allocated);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Stands in for System.exit in the program's classes. */
    public static void exit(int code) {
        current.code = code & 0xFF;
        current.hasEnded = true;
        throw new Error("System.exit");
    }

    /** Java 25's `IO.readln` keeps a reader of the last run's input. */
    private static void forgetStandardInput() throws IllegalAccessException {
        try {
            for (Field field : Class.forName("java.lang.IO").getDeclaredFields()) {
                if (field.getType() == BufferedReader.class) {
                    field.setAccessible(true);
                    field.set(null, null);
                }
            }
        } catch (ClassNotFoundException olderJava) {
            // There is nothing to forget.
        }
    }

    /** Since Java 25, `main` need not be static, nor take arguments. */
    private static void callMain(Class<?> owner, String[] arguments) throws ReflectiveOperationException {
        Method main;
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException takesNone) {
            main = owner.getDeclaredMethod("main");
        }
        Constructor<?> constructor = Modifier.isStatic(main.getModifiers()) ? null : owner.getDeclaredConstructor();
        if (constructor != null) {
            constructor.setAccessible(true);
        }
        main.setAccessible(true);
        main.invoke(constructor == null ? null : constructor.newInstance(), Arrays.copyOf(new Object[] {arguments}, main.getParameterCount()));
    }

    private static String mainClassOf(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private static void writeTrailers(int code, long cpuMicroseconds, long memory) throws IOException {
        byte[] trailer = ("\0end of run " + code + " " + cpuMicroseconds + " " + memory + "\n").getBytes("UTF-8");
        OUT.write(trailer);
        ERR.write(trailer);
    }

    /** A thread that outlives its run could disturb the next, so then this JVM ends. */
    private static void awaitThreads(ThreadGroup group, Run run) throws InterruptedException {
        Thread[] next = new Thread[1];
        while (group.enumerate(next) > 0) {
            boolean shouldHaveEnded = run.hasEnded || next[0].isDaemon();
            next[0].join(100);
            if (shouldHaveEnded && next[0].isAlive()) {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private static final class Run extends ClassLoader implements Runnable {
        private final String mainClass;
        private final String[] arguments;
        volatile boolean hasEnded;
        volatile int code;
        long cpuNanoseconds;
        long allocated;

        Run(String mainClass, String[] arguments) {
            super(ClassLoader.getSystemClassLoader().getParent());
            this.mainClass = mainClass;
            this.arguments = arguments;
        }

        /** Like the JVM's own stream. What is written after the run has ended is lost. */
        PrintStream printStream(OutputStream output) {
            OutputStream untilEnd = new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int start, int length) throws IOException {
                    if (!hasEnded) {
                        output.write(bytes, start, length);
                    }
                }
            };
            return new PrintStream(new BufferedOutputStream(untilEnd), true);
        }

        @Override
        public void run() {
            try {
                callMain(Class.forName(mainClass, true, this), arguments);
            } catch (Throwable thrown) {
                if (!hasEnded) {
                    code = 1;
                    System.err.print("Exception in thread \"main\" ");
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
            byte[] bytes = CLASS_FILES.get(name);
            if (bytes == null) {
                try (InputStream file = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
                    if (file == null) {
                        throw new ClassNotFoundException(name);
                    }
                    ByteArrayOutputStream whole = new ByteArrayOutputStream();
                    byte[] block = new byte[8192];
                    for (int count; (count = file.read(block)) > 0; ) {
                        whole.write(block, 0, count);
                    }
                    bytes = redirectExit(whole.toByteArray());
                } catch (IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
                CLASS_FILES.put(name, bytes);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Points a class file's references to System.exit at this class, by editing its constant pool. */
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
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(edited);
        writer.write(file, 0, end);
        writer.writeByte(utf8);
        writer.writeUTF("puzzled/Launcher");
        writer.writeByte(classInfo);
        writer.writeShort(count);
        writer.write(file, end, file.length - end);
        return edited.toByteArray();
    }
}
