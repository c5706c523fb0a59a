import java.io.*;

public class Main {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        StringBuilder out = new StringBuilder();
        int cases = next();
        while (cases-- > 0) {
            int n = next();
            boolean[][] reach = new boolean[n][n];
            reach[0][0] = true;
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    int jump = next();
                    if (!reach[i][j]) continue;
                    if (i + jump < n) reach[i + jump][j] = true;
                    if (j + jump < n) reach[i][j + jump] = true;
                }
            }
            out.append(reach[n - 1][n - 1] ? "YES" : "NO").append('\n');
        }
        System.out.print(out);
    }
}
