fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut jump: [usize; 101] = std::array::from_fn(|square| square);
    numbers[2..].chunks(2).for_each(|pair| jump[pair[0]] = pair[1]);
    let mut rolls = [-1; 101];
    rolls[1] = 0;
    let mut queue = std::collections::VecDeque::from([1]);
    while let Some(from) = queue.pop_front() {
        for &to in jump[from + 1..].iter().take(6) {
            if rolls[to] < 0 {
                rolls[to] = rolls[from] + 1;
                queue.push_back(to);
            }
        }
    }
    println!("{}", rolls[100]);
}
