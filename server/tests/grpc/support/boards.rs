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

/// A board whose search takes seconds. Below an open field, a long detour runs beside stepping
/// stones that need slightly more jumps than are allowed, so no bound cuts the search short.
pub fn stepping_stones() -> Instance {
    const SIDE: usize = 2048;
    const JUMPS: usize = 200;
    const FIELD_ROWS: usize = SIDE - 2 * JUMPS - 6;
    const DETOUR_WIDTH: usize = SIDE - 5;
    let is_free = |row: usize, column: usize| {
        let Some(depth) = row.checked_sub(FIELD_ROWS) else { return true };
        let turn = if (depth + 1) / 3 % 2 == 0 { 0 } else { DETOUR_WIDTH - 1 };
        let is_detour =
            if depth % 3 == 2 && row + 3 < SIDE { column < DETOUR_WIDTH } else { column == turn };
        let is_stone = depth % 2 == 1 && column == SIDE - 1 - depth / 2 % 2;
        is_detour || is_stone || row == SIDE - 1
    };
    let cells: Vec<u8> =
        (0..SIDE * SIDE).map(|at| u8::from(!is_free(at / SIDE, at % SIDE))).collect();
    Instance::monkey(JUMPS as u32, SIDE as u32, SIDE as u32, cells)
}
