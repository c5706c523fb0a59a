//! Divides all boards into a training part and a test part.

use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::registry::instance::Instance;
use crate::spec::generate::Generate;

/// One board in this many is for testing.
const TEST_ONE_IN: u64 = 5;

/// The part of a dataset that a board belongs to. It follows from the board's cells alone, however
/// they are mirrored or turned, so the two parts cannot overlap whatever the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", parse_err_ty = Failure, parse_err_fn = unknown)]
pub enum Split {
    /// About four boards in five.
    Train,
    /// The others.
    Test,
}

impl Split {
    /// The part that this board is in. It is the same in every release.
    pub fn of(instance: &Instance) -> Self {
        let grid = with_board!(instance, board => board.grid());
        let (rows, columns) = (grid.rows, grid.columns);
        // A sum does not depend on the order of the cells, so one pass hashes all eight images.
        let mut hashes = [0_u64; 8];
        for (at, &value) in grid.values.iter().enumerate() {
            for (image, hash) in hashes.iter_mut().enumerate() {
                let row = if image & 1 == 0 { at / columns } else { rows - 1 - at / columns };
                let column = if image & 2 == 0 { at % columns } else { columns - 1 - at % columns };
                let place = if image & 4 == 0 { row << 16 | column } else { column << 16 | row };
                *hash = hash.wrapping_add(Rng::new(place as u64, value.into()).next());
            }
        }
        let least = hashes.into_iter().fold(u64::MAX, u64::min);
        if least.is_multiple_of(TEST_ONE_IN) { Self::Test } else { Self::Train }
    }

    /// `train` or `test`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

fn unknown(_name: &str) -> Failure {
    Failure::invalid("a split is `train` or `test`")
}
