#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Point {
    int y, x;
    bool operator==(const Point& other) const { return y == other.y && x == other.x; }
};
struct State {
    Point red, blue;
    int tilts;
};

constexpr int DIRS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
std::vector<std::string> grid;
bool seen[10][10][10][10];

template <typename T> char at(const T& p) { return grid[p.y][p.x]; }

int slide(Point& p, int dy, int dx) {
    int length = 0;
    while (at(p) != 'O' && grid[p.y + dy][p.x + dx] != '#') {
        p.y += dy;
        p.x += dx;
        ++length;
    }
    return length;
}

int search(State start) {
    std::queue<State> todo;
    todo.push(start);
    while (!todo.empty()) {
        State now = todo.front();
        todo.pop();
        for (auto& dir : DIRS) {
            Point red = now.red, blue = now.blue;
            int redLength = slide(red, dir[0], dir[1]);
            int blueLength = slide(blue, dir[0], dir[1]);
            if (at(blue) == 'O') continue;
            if (at(red) == 'O') return now.tilts + 1;
            if (red == blue) {
                Point& behind = redLength > blueLength ? red : blue;
                behind.y -= dir[0];
                behind.x -= dir[1];
            }
            bool& mark = seen[red.y][red.x][blue.y][blue.x];
            if (!mark) {
                mark = true;
                todo.push({red, blue, now.tilts + 1});
            }
        }
    }
    return -1;
}

int main() {
    int n, m;
    std::cin >> n >> m;
    grid.resize(n);
    State start{};
    for (int i = 0; i < n; ++i) {
        std::cin >> grid[i];
        for (int j = 0; j < m; ++j) {
            if (grid[i][j] == 'R') start.red = {i, j};
            if (grid[i][j] == 'B') start.blue = {i, j};
        }
    }
    std::cout << search(start) << std::endl;
}
