package 백준

// Its state is global, and it ends with exitProcess.
val jump = IntArray(101) { it }
val rolls = mutableMapOf(1 to 0)

fun numbers() = readln().split(" ").map { it.toInt() }

fun main() {
    repeat(numbers().sum()) {
        val (from, to) = numbers()
        jump[from] = to
    }
    val queue = ArrayDeque(listOf(1))
    while (queue.isNotEmpty()) {
        val from = queue.removeFirst()
        for (square in from + 1..minOf(from + 6, 100)) {
            if (rolls.putIfAbsent(jump[square], rolls.getValue(from) + 1) == null) queue.add(jump[square])
        }
    }
    println(rolls[100] ?: -1)
    kotlin.system.exitProcess(0)
}
