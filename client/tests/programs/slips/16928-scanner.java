import java.util.*;

public class Main {
    static final int GOAL = 100;

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt();
        int m = sc.nextInt();
        Map<Integer, Integer> jumps = new HashMap<>();
        for (int i = 0; i < n + m; i++) {
            int from = sc.nextInt();
            int to = sc.nextInt();
            jumps.put(from, to);
        }
        int[] rolls = new int[GOAL + 1];
        Arrays.fill(rolls, -1);
        LinkedList<Integer> queue = new LinkedList<>();
        queue.add(1);
        rolls[1] = 0;
        while (!queue.isEmpty()) {
            int now = queue.pollFirst();
            for (int dice = 1; dice <= 6; dice++) {
                int next = now + dice;
                if (next > GOAL) break;
                if (jumps.containsKey(next)) next = jumps.get(next);
                if (rolls[next] != -1) continue;
                rolls[next] = rolls[now] + 1;
                queue.add(next);
            }
        }
        System.out.println(rolls[GOAL]);
    }
}
