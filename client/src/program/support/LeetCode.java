package puzzled;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.StringTokenizer;

/** Calls a solution as LeetCode does: LeetCode CLASS METHOD. */
public final class LeetCode {
    public static void main(String[] arguments) throws Throwable {
        // LeetCode judges what the method returns, and ignores what it prints.
        PrintStream answerOutput = System.out;
        System.setOut(System.err);

        Class<?> solution = Class.forName(arguments[0], false, LeetCode.class.getClassLoader());
        Method method;
        try {
            method = solution.getDeclaredMethod(arguments[1], int[][].class);
        } catch (NoSuchMethodException otherShape) {
            // A whole program may use the name for a method of another shape.
            System.setOut(answerOutput);
            call(solution, solution.getDeclaredMethod("main", String[].class), new String[0]);
            return;
        }
        answerOutput.println(call(solution, method, readBoard()));
    }

    private static Object call(Class<?> owner, Method method, Object argument) throws Throwable {
        try {
            Object instance = null;
            if (!Modifier.isStatic(method.getModifiers())) {
                Constructor<?> constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            method.setAccessible(true);
            return method.invoke(instance, argument);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static int[][] readBoard() throws Exception {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        StringBuilder text = new StringBuilder();
        for (String line; (line = reader.readLine()) != null; ) {
            text.append(line);
        }
        StringTokenizer cells = new StringTokenizer(text.toString(), "[], ");
        int side = (int) Math.round(Math.sqrt(cells.countTokens()));
        int[][] board = new int[side][side];
        for (int[] row : board) {
            for (int column = 0; column < side; column++) {
                row[column] = Integer.parseInt(cells.nextToken());
            }
        }
        return board;
    }
}
