#include <cstdio>
#include <algorithm>
using namespace std;

const int INF = 987654321;
int go[101], d[101];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= 100; i++) {
        go[i] = i;
        d[i] = INF;
    }
    for (int i = 0; i < n + m; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        go[u] = v;
    }
    d[1] = 0;
    bool changed = true;
    while (changed) {  /* 더 줄어들지 않을 때까지 */
        changed = false;
        for (int x = 1; x < 100; x++) {
            for (int y = x + 1; y <= min(x + 6, 100); y++) {
                if (d[x] + 1 < d[go[y]]) {
                    d[go[y]] = d[x] + 1;
                    changed = true;
                }
            }
        }
    }
    printf("%d\n", d[100]);
    return 0;
}
