//! Times reading and searching apart, on the largest boards of each puzzle's judge.

use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use puzzled_puzzles::{
    Batch, Detail, Generator, Instance, Item, Judge, Limits, Reader, Request, Solver,
};

const BOARDS: usize = 100;

fn main() {
    divan::main();
}

fn judges() -> impl Iterator<Item = Judge> {
    Judge::all().filter(|judge| judge.puzzle().parse() == Ok(*judge))
}

fn boards(judge: Judge) -> Vec<Instance> {
    let mut request = Request::new(BOARDS as u64, 1);
    request.size = Some(judge.largest_size());
    Generator::new(judge, request).unwrap().collect()
}

#[divan::bench(args = judges())]
fn read(bencher: Bencher, judge: Judge) {
    let text = judge.input(&boards(judge)).unwrap();
    bencher.counter(BytesCount::of_str(&text)).bench_local(|| {
        let count = |item| if let Item::Boards(batch) = item { batch.len() } else { 0 };
        assert_eq!(Reader::new(judge, text.as_bytes()).map(count).sum::<usize>(), BOARDS);
    });
}

fn search(bencher: Bencher, judge: Judge, detail: Detail) {
    let (batch, mut solver) = (Batch::new(judge, &boards(judge)).unwrap(), Solver::new());
    let mut solve = || solver.solve_batch(&batch, 0..BOARDS, detail, Limits::default());
    let expected = solve();
    assert!(expected.failures.is_empty());
    bencher.counter(ItemsCount::new(BOARDS)).bench_local(|| assert_eq!(solve(), expected));
}

#[divan::bench(args = judges())]
fn answer(bencher: Bencher, judge: Judge) {
    search(bencher, judge, Detail::Answer);
}

#[divan::bench(args = judges())]
fn route(bencher: Bencher, judge: Judge) {
    search(bencher, judge, Detail::Route);
}
