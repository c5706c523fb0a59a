//! LeetCode's and HackerRank's ways of calling a program.

use super::{has_cpp, has_java, has_kotlin, has_node, has_python};
use crate::support::*;

/// It takes one roll. Each solution below returns `board[0][1] + 2`, so it must get the board.
const MATRIX: &str = "[[-1,-1],[-1,3]]\n";
const CURRENT_LAYOUT: &str = "1\n1\n7 99\n1\n50 3\n";
const OLDER_LAYOUT: &str = "1\n1,1\n7,99\n50,3\n";

fn accepts(name: &str, sources: &[&str]) {
    for source in sources {
        let sandbox = Sandbox::new();
        sandbox.write("test/a.in", MATRIX).write(name, source);
        let ran = sandbox.run(&format!("test leetcode-909 {name} -t 600 --json"));
        assert_eq!(ran.verdicts(), ["AC"], "{source}\n{ran:#?}");
    }
}

#[test]
fn leetcode_calls_python() {
    let class = "class Solution:
    def snakesAndLadders(self, board: List[List[int]]) -> int:
        print('ignored', inf, Counter('ab') + Counter('b'), math.pi, pow(2, 3, 5))
        return deque(board[0]).pop() + 2
print(Solution().snakesAndLadders([[1, 2]]))";
    let function = "def snakes_and_ladders(board): return board[0][1] + 2";
    let method = "def snakesAndLadders(self, board): return board[0][1] + 2";
    let program = "import json\ndef snakesAndLadders(b, n): return n\nprint(snakesAndLadders(json.loads(input()), 1))";
    if has_python() {
        accepts("909.py", &[class, function, method, program]);
    }
}

#[test]
#[ignore = "slow"]
fn leetcode_calls_cpp() {
    let class = r#"class Solution { public:
        int snakesAndLadders(vector<vector<int>>& board) {
            cout << "ignored" << endl;
            return board[0][1] + 2;
        }
    };
    int main() { cout << 7; }"#;
    let function = "int snakesAndLadders(vector<vector<int>> board) { return board[0][1] + 2; }";
    if has_cpp() {
        accepts("909.cpp", &[class, function]);
    }
}

#[test]
#[ignore = "slow"]
fn leetcode_builds_cpp_23_under_a_sanitizer() {
    if has_cpp() {
        let text = "int snakesAndLadders(vector<vector<int>>& board) {
            volatile int past = board[0][2uz];
            return string(\"ab\").contains('a');
        }";
        let sandbox = Sandbox::new();
        sandbox.write("test/a.in", MATRIX).write("a.cpp", text);
        let record = sandbox.run("test leetcode-909 a.cpp -t 600 --json").json().remove(0);
        assert_eq!(record["reason"], "a.cpp:2: heap-buffer-overflow", "{record}");
    }
}

#[test]
#[ignore = "slow"]
fn leetcode_calls_java() {
    let class = r#"package 그래프;
    public class Problem909 {
        class Solution {
            public int snakesAndLadders(int[][] board) {
                System.out.println(new ArrayDeque<Integer>());
                return new Pair<>(board[0][1], "").getKey() + 2;
            }
        }
    }"#;
    let method =
        "import java.util.List;\npublic int snakesAndLadders(int[][] b) { return b[0][1] + 2; }";
    if has_java() {
        accepts("909.java", &[class, method]);
    }
}

#[test]
#[ignore = "slow"]
fn leetcode_calls_kotlin() {
    let class = "class Solution {
        fun snakesAndLadders(board: Array<IntArray>) = LinkedList(board[0].toList())[1] + abs(-2)
    }";
    if has_kotlin() {
        accepts("909.kt", &[class]);
    }
}

#[test]
#[ignore = "slow"]
fn leetcode_calls_javascript() {
    let function = "var snakesAndLadders = function (board) {
        console.log(undeclared = new MinPriorityQueue().enqueue(9).enqueue(2));
        return new Queue([board[0][1], 5]).dequeue() + undeclared.dequeue();
    };";
    let module = "export const snakesAndLadders = (input) => input[0][1] + 2;";
    let class = "class Solution { snakesAndLadders(board) { return board[0][1] + 2; } }";
    let filled = "const snakesAndLadders = () => new PriorityQueue((a, b) => a - b, [5, 3]).pop()
        + MaxPriorityQueue.fromArray([[-9], [-2]], (item) => item[0]).front()[0];";
    if has_node() {
        accepts("909.js", &[function, module, class, filled]);
    }
}

fn test_hackerrank(input: &str, actions: &str) -> Ran {
    let command = format!("test hackerrank-snakes -t 600 --json -- {}", misbehave(actions));
    Sandbox::new().write("test/a.in", input).run(&command)
}

#[test]
fn hackerranks_output_file_is_judged_if_it_was_written() {
    for (actions, verdict) in [
        ("print ignored output 2", "AC"),
        ("print 2 output ''", "AC"),
        ("print 2 output 3", "WA"),
        ("flood-output", "OLE"),
    ] {
        assert_eq!(test_hackerrank(CURRENT_LAYOUT, actions).verdicts(), [verdict], "{actions}");
    }
}

#[test]
fn a_program_gets_the_hackerrank_layout_that_it_reads() {
    let solve = "run puzzle solve hackerrank-snakes end";
    let reads_older = format!("if-input , {solve}");
    let reads_current = format!("if-input , exit 1 end {solve}");
    test_hackerrank(CURRENT_LAYOUT, &reads_older).code(0).says("only HackerRank's older layout");
    test_hackerrank(OLDER_LAYOUT, &reads_current).code(0).says("only HackerRank's current layout");
    assert_eq!(test_hackerrank(OLDER_LAYOUT, &reads_older).code(0).err, "");
    let counts_jumps = r"if-input , print '3\n5' exit 0 end print '17\n17'";
    test_hackerrank(CURRENT_LAYOUT, counts_jumps).code(1).says("only HackerRank's older layout");
    // To be right in the other layout by luck is not enough.
    assert_eq!(test_hackerrank(CURRENT_LAYOUT, "if-input , print 2 end").verdicts(), ["WA"]);
}
