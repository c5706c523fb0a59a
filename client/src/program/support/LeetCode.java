package puzzled;

import java.io.PrintStream;
import java.lang.reflect.*;
import java.util.*;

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
            Object instance = Modifier.isStatic(method.getModifiers()) ? null : instanceOf(owner);
            method.setAccessible(true);
            return method.invoke(instance, argument);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** An editor's plug-in nests the solution in another class, whose instance it then needs. */
    private static Object instanceOf(Class<?> owner) throws ReflectiveOperationException {
        Class<?> outer = Modifier.isStatic(owner.getModifiers()) ? null : owner.getDeclaringClass();
        Constructor<?> constructor = outer == null ? owner.getDeclaredConstructor() : owner.getDeclaredConstructor(outer);
        constructor.setAccessible(true);
        return outer == null ? constructor.newInstance() : constructor.newInstance(instanceOf(outer));
    }

    private static int[][] readBoard() {
        StringTokenizer cells = new StringTokenizer(new Scanner(System.in).useDelimiter("\\A").next(), "[], \n");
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
