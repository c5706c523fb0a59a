import java.io.*;
import java.util.*;

/** Monkey, as a student would write it. */
public class Main {
    static final int[] DY = {0, 1, 0, -1, 1, 2, -1, -2, 1, 2, -1, -2};
    static final int[] DX = {1, 0, -1, 0, 2, 1, 2, 1, -2, -1, -2, -1};

    public static void main(String[] arguments) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        int k = Integer.parseInt(reader.readLine().trim());
        StringTokenizer words = new StringTokenizer(reader.readLine());
        int w = Integer.parseInt(words.nextToken()), h = Integer.parseInt(words.nextToken());
        int[][] board = new int[h][w];
        for (int y = 0; y < h; y++) {
            words = new StringTokenizer(reader.readLine());
            for (int x = 0; x < w; x++) board[y][x] = Integer.parseInt(words.nextToken());
        }
        boolean[][][] seen = new boolean[h][w][k + 1];
        Queue<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {0, 0, 0, 0});
        seen[0][0][0] = true;
        while (!queue.isEmpty()) {
            int[] at = queue.poll();
            if (at[0] == h - 1 && at[1] == w - 1) {
                System.out.println(at[3]);
                return;
            }
            for (int move = 0; move < (at[2] < k ? 12 : 4); move++) {
                int y = at[0] + DY[move], x = at[1] + DX[move], used = at[2] + (move < 4 ? 0 : 1);
                if (y < 0 || y >= h || x < 0 || x >= w || board[y][x] == 1 || seen[y][x][used]) continue;
                seen[y][x][used] = true;
                queue.add(new int[] {y, x, used, at[3] + 1});
            }
        }
        System.out.println(-1);
    }
}
