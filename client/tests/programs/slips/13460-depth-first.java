import java.io.BufferedReader;
import java.io.InputStreamReader;

public class Main {
    static char[][] map;
    static int[] dy = {0, 0, 1, -1};
    static int[] dx = {1, -1, 0, 0};
    static int best = Integer.MAX_VALUE;

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] size = in.readLine().split(" ");
        int n = Integer.parseInt(size[0]);
        map = new char[n][];
        int ry = 0, rx = 0, by = 0, bx = 0;
        for (int y = 0; y < n; y++) {
            map[y] = in.readLine().toCharArray();
            for (int x = 0; x < map[y].length; x++) {
                switch (map[y][x]) {
                    case 'R': ry = y; rx = x; break;
                    case 'B': by = y; bx = x; break;
                }
            }
        }
        tilt(ry, rx, by, bx, 1);
        System.out.println(best == Integer.MAX_VALUE ? -1 : best);
    }

    /** 멈춘 행, 열, 움직인 거리 */
    static int[] roll(int y, int x, int d) {
        int moved = 0;
        while (map[y][x] != 'O' && map[y + dy[d]][x + dx[d]] != '#') {
            y += dy[d];
            x += dx[d];
            moved++;
        }
        return new int[] {y, x, moved};
    }

    static void tilt(int ry, int rx, int by, int bx, int depth) {
        if (depth > 10 || depth >= best) return;
        for (int d = 0; d < 4; d++) {
            int[] red = roll(ry, rx, d);
            int[] blue = roll(by, bx, d);
            if (map[blue[0]][blue[1]] == 'O') continue;
            if (map[red[0]][red[1]] == 'O') {
                best = Math.min(best, depth);
                return;
            }
            if (red[0] == blue[0] && red[1] == blue[1]) {
                int[] later = red[2] > blue[2] ? red : blue;
                later[0] -= dy[d];
                later[1] -= dx[d];
            }
            if (red[0] == ry && red[1] == rx && blue[0] == by && blue[1] == bx) continue;
            tilt(red[0], red[1], blue[0], blue[1], depth + 1);
        }
    }
}
