// IDA* for any size and goal, in tilebench's `lines` format.
//
//     g++ -O2 examples/solver.cpp -o solver && tilebench run -a idastar --program mine=./solver
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

int rows, columns;
std::vector<int> board, home;
std::string path;
long long expanded;

int apart(int a, int b) { return std::abs(a / columns - b / columns) + std::abs(a % columns - b % columns); }

bool search(int blank, int came_from, int h, int moves_left) {
    if (h == 0) return true;
    if (h > moves_left) return false;
    expanded++;
    const int cells[] = {blank + columns, blank - 1, blank + 1, blank - columns};
    for (int move = 0; move < 4; move++) {
        int cell = cells[move];
        if (cell < 0 || cell >= rows * columns || cell == came_from || apart(cell, blank) != 1) continue;
        int tile = board[cell], next_h = h - apart(cell, home[tile]) + apart(blank, home[tile]);
        std::swap(board[blank], board[cell]);
        path.push_back("dlru"[move]);
        if (search(cell, blank, next_h, moves_left - 1)) return true;
        path.pop_back();
        std::swap(board[blank], board[cell]);
    }
    return false;
}

int main() {
    while (std::cin >> rows >> columns) {
        int size = rows * columns, blank = 0, h = 0, exchanges = 0;
        board.assign(size, 0), home.assign(size, 0), path.clear(), expanded = 0;
        for (int &tile : board) std::cin >> tile;
        for (int cell = 0, tile; cell < size && std::cin >> tile; cell++) home[tile] = cell;
        for (int cell = 0; cell < size; cell++) {
            if (board[cell] == 0) blank = cell;
            else h += apart(cell, home[board[cell]]);
            for (int before = 0; before < cell; before++) exchanges += home[board[before]] > home[board[cell]];
        }
        if (exchanges % 2 != apart(blank, home[0]) % 2) path = "unsolvable";
        else for (int bound = h; !search(blank, -1, h, bound);) bound += 2;
        std::cout << (path.empty() ? "-" : path) << " expanded=" << expanded << std::endl;
    }
}
