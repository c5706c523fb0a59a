//! Memory that the system refuses.

use crate::support::*;

#[test]
fn a_board_that_does_not_fit_the_address_space_is_stopped_and_does_not_abort() {
    let sandbox = Sandbox::new();
    // A number over 127 takes more memory than its token.
    for cell in ["1 ", "300 "] {
        let row = cell.repeat(4096) + "\n";
        sandbox.write("large.in", format!("4096\n{}", row.repeat(4096)));
        for kibibytes in [80_000, 100_000, 131_072] {
            let command = format!("(ulimit -v {kibibytes}; puzzle solve jelly large.in -j 2)");
            sandbox.shell(&command).code(3).says("memory");
        }
    }
}
