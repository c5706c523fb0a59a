#include <iostream>
#include <cstring>
using namespace std;

int n;
int a[64][64];
int memo[64][64];

int canWin(int r, int c) {
    if (r >= n || c >= n) return 0;
    if (r == n - 1 && c == n - 1) return 1;
    int &ret = memo[r][c];
    if (ret != -1) return ret;
    ret = 0;
    ret = canWin(r + a[r][c], c) || canWin(r, c + a[r][c]);
    return ret;
}

int main() {
    cin >> n;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            cin >> a[i][j];
    memset(memo, -1, sizeof(memo));
    if (canWin(0, 0)) cout << "HaruHaru" << endl;
    else cout << "Hing" << endl;
}
