// Calls a solution as LeetCode does. The build puts the function's name in the call below.
#include <bits/stdc++.h>
#include <unistd.h>
using namespace std;

// This comes before the solution, whose macros and static initialisers could disturb it.
namespace leetcode_harness {
vector<vector<int>> read_board() {
    vector<int> cells;
    for (int cell; scanf("%*[^-0-9]%d", &cell) == 1;) {
        cells.push_back(cell);
    }
    vector<vector<int>> board;
    int side = lround(sqrt(cells.size()));
    for (auto row = cells.begin(); row != cells.end(); row += side) {
        board.emplace_back(row, row + side);
    }
    return board;
}

// LeetCode judges what the function returns, and ignores what it prints.
FILE *take_output() {
    FILE *output = fdopen(dup(1), "w");
    dup2(2, 1);
    return output;
}

vector<vector<int>> board = read_board();
FILE *output = take_output();

void print(long long answer) {
    fprintf(output, "%lld\n", answer);
    fflush(output);
}
}

#define main solution_main
#include "Main.cpp"
#undef main
#undef int

int main() {
    leetcode_harness::print(LEETCODE_CALL(leetcode_harness::board));
}
