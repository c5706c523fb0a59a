import java.io.*;
import java.util.*;

public class Main {
    static int K, W, H;
    static int[][] map;
    static boolean[][][] visited;
    static final int[] dr = {-1, 1, 0, 0};
    static final int[] dc = {0, 0, -1, 1};
    static final int[][] HORSE = {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

    static class Node {
        int r, c, k, count;

        Node(int r, int c, int k, int count) {
            this.r = r;
            this.c = c;
            this.k = k;
            this.count = count;
        }
    }

    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        K = Integer.parseInt(br.readLine().trim());
        StringTokenizer st = new StringTokenizer(br.readLine());
        W = Integer.parseInt(st.nextToken());
        H = Integer.parseInt(st.nextToken());
        map = new int[H][W];
        visited = new boolean[H][W][K + 1];
        for (int i = 0; i < H; i++) {
            st = new StringTokenizer(br.readLine());
            for (int j = 0; j < W; j++) map[i][j] = Integer.parseInt(st.nextToken());
        }
        System.out.println(bfs());
    }

    // 범위 안이고 장애물이 아닌가
    static boolean isFree(int r, int c) {
        return r >= 0 && c >= 0 && r < H && c < W && map[r][c] == 0;
    }

    static int bfs() {
        Queue<Node> queue = new ArrayDeque<>();
        queue.offer(new Node(0, 0, K, 0));
        visited[0][0][K] = true;
        while (!queue.isEmpty()) {
            Node cur = queue.poll();
            if (cur.r == H - 1 && cur.c == W - 1) return cur.count;
            for (int d = 0; d < 4; d++) {
                int nr = cur.r + dr[d];
                int nc = cur.c + dc[d];
                if (!isFree(nr, nc) || visited[nr][nc][cur.k]) continue;
                visited[nr][nc][cur.k] = true;
                queue.offer(new Node(nr, nc, cur.k, cur.count + 1));
            }
            if (cur.k > 0) {
                for (int[] jump : HORSE) {
                    int nr = cur.r + jump[0];
                    int nc = cur.c + jump[1];
                    if (isFree(nr, nc) && !visited[nr][nc][cur.k - 1]) {
                        visited[nr][nc][cur.k - 1] = true;
                        queue.offer(new Node(nr, nc, cur.k - 1, cur.count + 1));
                    }
                }
            }
        }
        return -1;
    }
}
