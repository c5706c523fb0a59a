#include <bits/stdc++.h>
#define MAX 200
#define rep(i, n) for (int i = 0; i < (n); i++)
#define X first
#define Y second
using namespace std;

int k, w, h;
int board[MAX][MAX];
int dist[MAX][MAX][31];
const int dx[12] = {1, 0, -1, 0, 2, 1, -1, -2, -2, -1, 1, 2};
const int dy[12] = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -2, -1};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(0);
    cin >> k >> w >> h;
    rep(i, h) rep(j, w) cin >> board[i][j];
    queue<pair<pair<int, int>, int>> q;
    q.push({{0, 0}, 0});
    dist[0][0][0] = 1;
    while (!q.empty()) {
        pair<int, int> cur = q.front().X;
        int used = q.front().Y;
        q.pop();
        if (cur.X == h - 1 && cur.Y == w - 1) {
            cout << dist[cur.X][cur.Y][used] - 1 << '\n';
            return 0;
        }
        int moves = used < k ? 12 : 4;  // 말처럼 뛸 수 있으면 12방향
        rep(dir, moves) {
            int nx = cur.X + dx[dir];
            int ny = cur.Y + dy[dir];
            int nk = dir >= 4 ? used + 1 : used;
            if (nx < 0 || nx >= h || ny < 0 || ny >= w) continue;
            if (board[nx][ny] == 1 || dist[nx][ny][nk] > 0) continue;
            dist[nx][ny][nk] = dist[cur.X][cur.Y][used] + 1;
            q.push({{nx, ny}, nk});
        }
    }
    cout << -1 << '\n';
}
