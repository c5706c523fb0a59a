// Monkey, as a student would write it.
#include <bits/stdc++.h>
using namespace std;

const int DY[] = {0, 1, 0, -1, 1, 2, -1, -2, 1, 2, -1, -2};
const int DX[] = {1, 0, -1, 0, 2, 1, 2, 1, -2, -1, -2, -1};
int board[200][200];
bool seen[200][200][31];

int main() {
    int k, w, h;
    cin >> k >> w >> h;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) cin >> board[y][x];
    queue<array<int, 4>> waiting;
    waiting.push({0, 0, 0, 0});
    seen[0][0][0] = true;
    for (; !waiting.empty(); waiting.pop()) {
        auto at = waiting.front();
        if (at[0] == h - 1 && at[1] == w - 1) {
            cout << at[3] << '\n';
            return 0;
        }
        for (int move = 0; move < (at[2] < k ? 12 : 4); move++) {
            int y = at[0] + DY[move], x = at[1] + DX[move], used = at[2] + (move >= 4);
            if (y < 0 || y >= h || x < 0 || x >= w || board[y][x] || seen[y][x][used]) continue;
            seen[y][x][used] = true;
            waiting.push({y, x, used, at[3] + 1});
        }
    }
    cout << -1 << '\n';
}
