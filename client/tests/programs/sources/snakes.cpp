// Since C++17, the global `size` is ambiguous with `std::size`.
#include <cstdio>
#include <queue>
using namespace std;

int size = 100, jump[101], rolls[101];

int main() {
    int from, to;
    scanf("%*d %*d");
    while (scanf("%d %d", &from, &to) == 2) jump[from] = to;
    queue<int> squares;
    rolls[1] = 1;
    for (squares.push(1); !squares.empty(); squares.pop()) {
        from = squares.front();
        for (int square = from + 1; square <= from + 6 && square <= size; square++) {
            to = jump[square] ? jump[square] : square;
            if (!rolls[to]) rolls[to] = rolls[from] + 1, squares.push(to);
        }
    }
    printf("%d\n", rolls[size] - 1);
}
