//! The fast constructors against the ones that take a cell at a time.

use puzzled_puzzles::{Batch, jelly, marbles, monkey, snakes};

#[test]
fn jelly_from_bytes_is_new() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let side = rng.u32(0..7);
        let most = [3, 199, 200, 255][rng.usize(..4)];
        let count = side * side + u32::from(rng.u8(..20) == 0);
        let bytes: Vec<u8> = (0..count).map(|_| rng.u8(..=most)).collect();
        let cells: Vec<i64> = bytes.iter().map(|&byte| byte.into()).collect();
        assert_eq!(jelly::Board::from_bytes(side, &bytes), jelly::Board::new(side, &cells));
    }
}

#[test]
fn snakes_from_bytes_is_new() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let squares = [0, 1, 6, 100, 127, 128, 300][rng.usize(..7)];
        let most = [6, 100, 128, 255][rng.usize(..4)];
        let count = if rng.bool() { rng.usize(..5) } else { rng.usize(..36) };
        let jumps: Vec<_> = (0..count).map(|_| [rng.u8(..=most), rng.u8(..=most)]).collect();
        let pairs = jumps.iter().map(|&[from, to]| (from.into(), to.into()));
        assert_eq!(snakes::Board::from_bytes(squares, &jumps), snakes::Board::new(squares, pairs));
    }
}

#[test]
fn a_monkey_board_keeps_its_cells() {
    let mut rng = fastrand::Rng::with_seed(3);
    for width in 1..140 {
        let height = rng.u32(1..5);
        let cells: Vec<u8> = (0..width * height).map(|at| rng.u8(..2) * u8::from(at > 0)).collect();
        assert_eq!(monkey::Board::new(0, width, height, &cells).unwrap().cells(), cells);
    }
}

#[test]
fn marbles_in_upper_case_are_as_in_lower_case() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut valid = 0;
    for _ in 0..20_000 {
        let rows = rng.usize(3..12);
        let columns = rng.usize(3..12);
        let mut cells = vec![b'#'; rows * columns];
        let mut symbols = vec![b'.'; cells.len()];
        symbols.extend(b"RBO");
        for symbol in symbols {
            cells[rng.usize(1..rows - 1) * columns + rng.usize(1..columns - 1)] = symbol;
        }
        if rng.bool() {
            cells[rng.usize(..rows * columns)] = b".#RBOX\0\xA3\xAE"[rng.usize(..9)];
        }
        // Only upper case takes the fast path.
        let board = |cells: &[u8]| marbles::Board::new(rows as u32, columns as u32, cells);
        assert_eq!(board(&cells), board(&cells.to_ascii_lowercase()));
        valid += usize::from(board(&cells).is_ok());
    }
    assert!(valid > 5000, "{valid}");
}

#[test]
fn a_batch_knows_its_memory() {
    let column = monkey::Board::new(0, 1, 4096, &[0; 4096]).unwrap();
    let batch = Batch::new("monkey".parse().unwrap(), &vec![column.into(); 10]).unwrap();
    // Each row takes a whole word.
    assert!((10 * 4096 * 8..11 * 4096 * 8).contains(&batch.memory_bytes()));
}
