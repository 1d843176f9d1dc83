"""A* for any size and goal, in tilebench's `lines` format.

    tilebench run -a astar --program 'mine=python3 examples/solver.py'
"""
import heapq
import sys


def solve(columns, start, goal):
    """Returns a shortest path or None, and the number of boards expanded."""
    def apart(a, b):
        return abs(a // columns - b // columns) + abs(a % columns - b % columns)

    home = {tile: cell for cell, tile in enumerate(goal)}
    order = [home[tile] for tile in start]
    exchanges = sum(a > b for place, a in enumerate(order) for b in order[place:])
    if exchanges % 2 != apart(start.index(0), home[0]) % 2:
        return None, 0
    h = sum(apart(cell, home[tile]) for cell, tile in enumerate(start) if tile)
    frontier, closed = [(h, h, "", start)], set()
    while True:
        _, h, path, board = heapq.heappop(frontier)
        if board == goal:
            return path, len(closed)
        if board in closed:
            continue
        closed.add(board)
        blank = board.index(0)
        for letter, cell in zip("dlru", (blank + columns, blank - 1, blank + 1, blank - columns)):
            if 0 <= cell < len(board) and apart(cell, blank) == 1:
                tile, child = board[cell], list(board)
                child[blank], child[cell] = tile, 0
                child_h = h - apart(cell, home[tile]) + apart(blank, home[tile])
                heapq.heappush(frontier, (len(path) + 1 + child_h, child_h, path + letter, tuple(child)))


for line in sys.stdin:
    rows, columns, *tiles = map(int, line.split())
    start, goal = tuple(tiles[:rows * columns]), tuple(tiles[rows * columns:])
    path, expanded = solve(columns, start, goal)
    print("unsolvable" if path is None else path or "-", f"expanded={expanded}", flush=True)
