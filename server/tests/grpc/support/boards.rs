//! Boards of known cost.

use puzzled_wire::v1::Instance;

/// A board that takes `rolls` rolls. Its message is a few bytes, and its route two bytes a roll.
pub fn track(rolls: u32) -> Instance {
    Instance::snakes(6 * rolls + 1, [])
}

/// A serpentine, whose search takes time and memory in proportion to its cells.
pub fn winding(side: u32) -> Instance {
    let is_wall =
        |row: u32, column: u32| row % 4 == 3 && column != if row % 8 == 3 { side - 1 } else { 0 };
    let cells: Vec<u8> = (0..side * side).map(|at| is_wall(at / side, at % side).into()).collect();
    Instance::monkey(5, side, side, cells)
}

/// A board whose search takes many seconds. Below an open field are two sections, each crossed by a
/// long detour or by stepping stones. The jumps are too few for both, so no bound cuts it short.
pub fn stepping_stones() -> Instance {
    const SIDE: usize = 2048;
    const STONES: usize = 250;
    const SECTION_ROWS: usize = 2 * STONES;
    const DETOUR_WIDTH: usize = SIDE - 5;
    let is_free = |row: usize, column: usize| {
        let Some(depth) = row.checked_sub(SIDE - 2 * SECTION_ROWS) else { return true };
        let depth = depth % SECTION_ROWS;
        let turn = if ((depth + 1) / 3).is_multiple_of(2) { 0 } else { DETOUR_WIDTH - 1 };
        let is_crossing = depth % 3 == 2 && depth + 2 < SECTION_ROWS;
        let is_detour = if is_crossing { column < DETOUR_WIDTH } else { column == turn };
        let is_stone = depth % 2 == 1 && column == SIDE - 1 - depth / 2 % 2;
        is_detour || is_stone || depth == SECTION_ROWS - 1
    };
    let cells: Vec<u8> =
        (0..SIDE * SIDE).map(|at| u8::from(!is_free(at / SIDE, at % SIDE))).collect();
    Instance::monkey(2 * STONES as u32 - 2, SIDE as u32, SIDE as u32, cells)
}
