class Solution:
    def snakesAndLadders(self, board: List[List[int]]) -> int:
        n = len(board)

        def cell(square):
            row, col = divmod(square - 1, n)
            if row % 2 == 1:
                col = n - 1 - col
            return board[n - 1 - row][col]

        moves = {1: 0}
        queue = collections.deque([1])
        while queue:
            square = queue.popleft()
            if square == n * n:
                return moves[square]
            for nxt in range(square + 1, min(square + 6, n * n) + 1):
                target = cell(nxt)
                if target != -1:
                    nxt = target
                if nxt not in moves:
                    moves[nxt] = moves[square] + 1
                    queue.append(nxt)
        return -1
