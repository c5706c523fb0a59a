package 백준.그래프;

import java.io.*;
import java.util.*;

// Its names are Korean, its state is static, it recurses deeply, and it ends with System.exit.
public class 뱀과사다리 {
    static final int[] jump = new int[101];
    static final Map<Integer, Integer> rolls = new HashMap<>();

    static int depth(int calls) {
        return calls == 0 ? 0 : 1 + depth(calls - 1);
    }

    public static void main(String[] args) throws IOException {
        Scanner input = new Scanner(System.in);
        for (int count = input.nextInt() + input.nextInt(); count > 0; count--) {
            jump[input.nextInt()] = input.nextInt();
        }
        input.close();
        depth(200_000);
        Queue<Integer> queue = new ArrayDeque<>(Arrays.asList(1));
        rolls.put(1, 0);
        for (Integer from; (from = queue.poll()) != null; ) {
            for (int square = from + 1; square <= Math.min(from + 6, 100); square++) {
                int to = jump[square] > 0 ? jump[square] : square;
                if (rolls.putIfAbsent(to, rolls.get(from) + 1) == null) queue.add(to);
            }
        }
        System.out.println(rolls.getOrDefault(100, -1));
        System.exit(0);
        System.err.println("not reached");
    }
}
