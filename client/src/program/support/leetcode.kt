
// Calls the solution above as LeetCode does. The build puts the function's name in the call.
fun main() {
    val cells = System.`in`.bufferedReader().readText().split('[', ']', ',').mapNotNull { it.trim().toIntOrNull() }
    val side = Math.round(Math.sqrt(cells.size.toDouble())).toInt()
    // LeetCode judges what the function returns, and ignores what it prints.
    val answerOutput = System.out
    System.setOut(System.err)
    answerOutput.println(LEETCODE_CALL(cells.chunked(side) { it.toIntArray() }.toTypedArray()))
}
