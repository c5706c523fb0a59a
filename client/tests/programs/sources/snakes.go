// Its package is not main.
package boj16928

import "fmt"

func main() {
	var ladders, snakes, from, to int
	fmt.Scan(&ladders, &snakes)
	var jump, rolls [101]int
	for count := ladders + snakes; count > 0; count-- {
		fmt.Scan(&from, &to)
		jump[from] = to
	}
	rolls[1] = 1
	for queue := []int{1}; len(queue) > 0; queue = queue[1:] {
		for square := queue[0] + 1; square <= queue[0]+6 && square <= 100; square++ {
			if to = jump[square]; to == 0 {
				to = square
			}
			if rolls[to] == 0 {
				rolls[to] = rolls[queue[0]] + 1
				queue = append(queue, to)
			}
		}
	}
	fmt.Println(rolls[100] - 1)
}
