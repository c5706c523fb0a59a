// 뱀과 사다리. It reads a file unless it is on a judge.
#include <stdio.h>

int jump[101], rolls[101], queue[101];

int main(void) {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    int ladders, snakes, from, to, head = 0, tail = 0;
    scanf("%d %d", &ladders, &snakes);
    while (scanf("%d %d", &from, &to) == 2) jump[from] = to;
    rolls[queue[tail++] = 1] = 1;
    while (head < tail) {
        from = queue[head++];
        for (int square = from + 1; square <= from + 6 && square <= 100; square++) {
            to = jump[square] ? jump[square] : square;
            if (!rolls[to]) rolls[queue[tail++] = to] = rolls[from] + 1;
        }
    }
    printf("%d\n", rolls[100] - 1);
    return 0;
}
