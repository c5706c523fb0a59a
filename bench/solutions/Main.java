import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.StringTokenizer;

/** A right answer to judge 16928, as a learner might write it. */
public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer(in.readLine());
        int jumps = Integer.parseInt(words.nextToken()) + Integer.parseInt(words.nextToken());
        int[] leadsTo = new int[101];
        for (int i = 0; i < jumps; i++) {
            words = new StringTokenizer(in.readLine());
            int start = Integer.parseInt(words.nextToken());
            leadsTo[start] = Integer.parseInt(words.nextToken());
        }

        int[] rolls = new int[101];
        Arrays.fill(rolls, -1);
        rolls[1] = 0;
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(1);
        while (!queue.isEmpty()) {
            int square = queue.remove();
            for (int next = square + 1; next <= Math.min(square + 6, 100); next++) {
                int landing = leadsTo[next] == 0 ? next : leadsTo[next];
                if (rolls[landing] < 0) {
                    rolls[landing] = rolls[square] + 1;
                    queue.add(landing);
                }
            }
        }
        System.out.println(rolls[100]);
    }
}
