//! Replies as language models write them, and what they earn.

use puzzled_puzzles::{Detail, Generator, Instance, Judge, Limits, Request, Solver};

/// Its one shortest route is `RD`.
const MARBLES: &str = "4 5\n#####\n#R..#\n#B#O#\n#####\n";
const NO_ROUTE: &str = "3 5\n#####\n#BRO#\n#####\n";

fn reward(judge: Judge, board: &Instance, reply: &str) -> f64 {
    judge.reward(&mut Solver::new(), board, reply, Limits::default()).unwrap()
}

fn assert_earn(judge: &str, text: &str, earned: f64, replies: &[&str]) {
    let judge: Judge = judge.parse().unwrap();
    let board = judge.read(text.as_bytes()).unwrap();
    for reply in replies {
        assert_eq!(reward(judge, &board, reply), earned, "{reply:?}");
    }
}

fn dataset(judge: Judge, unsolvable: f64) -> Vec<(Instance, Option<String>)> {
    let mut request = Request::new(120, 3);
    request.unsolvable = Some(unsolvable);
    let solved = |board: Instance| {
        let solution =
            Solver::new().solve(judge, &board, Detail::Route, Limits::default()).unwrap();
        (board, solution.route.map(|route| route.to_string()))
    };
    Generator::new(judge, request).unwrap().map(solved).collect()
}

#[test]
fn a_route_is_read_in_every_usual_form() {
    #[rustfmt::skip]
    assert_earn("marbles", MARBLES, 1.0, &[
        "RD", "rd", "RD.", "**RD**", "`RD`", "right down", "Right, Down.", "R-D", "R -> D", "R → D",
        r#"["R","D"]"#, "['right', 'down']", "Hm.\r\nRD\r\n\r\n", "```\nRD\n```", "2\nRD",
        "**Final answer:** RD", "So the route is R D!", "<answer>RD</answer>\nI hope that helps.",
        "<answer>\n[\n \"R\",\n \"D\"\n]\n</answer>", "<answer>RD", "<answer>2\nRD</answer>",
        r"$\boxed{RD}$ and {more}", r"\boxed{\text{R}, \text{D}} QED", r"\boxed{R \rightarrow D}",
        r"<answer>\boxed{RD}</answer>", r"\boxed{L} no: <answer>RD</answer>", "답: RD",
        r"\boxed{R\\D}", r"\boxed{\text{R}\quad\text{D}}",
    ]);
    assert_earn("monkey", "1\n4 2\n0 0 1 1\n1 1 1 0\n", 1.0, &["R RRD", "right, rrd", "[R, RRD]"]);
    assert_earn("monkey", "0\n3 2\n0 0 0\n1 1 0\n", 1.0, &["R R D", "right right down"]);
    assert_earn("monkey", "0\n3 2\n0 0 0\n1 1 0\n", 0.0, &["RRD"]);
    assert_earn("monkey", "0\n1 1\n0\n", 1.0, &["<answer></answer>"]);
    assert_earn("monkey", "0\n1 1\n0\n", 0.0, &["", "0", "Answer:", "<answer>?</answer>"]);
    assert_earn("snakes", "1 0\n2 99\n", 1.0, &["1 1", "[1, 1]", "1-1", "1,1.", r"1\quad1"]);
    assert_earn("snakes", "1 0\n2 100\n", 0.0, &["-1", "\u{2212}1"]);
}

#[test]
fn only_a_route_or_a_true_denial_earns_anything() {
    let denials = ["impossible", "<answer>None</answer>", r"\boxed{-1}", "There is no solution."];
    assert_earn("marbles", NO_ROUTE, 1.0, &denials);
    assert_earn("marbles", MARBLES, 0.0, &denials);
    assert_earn("jelly", "2\n0 1\n1 -1\n", 1.0, &["Hing"]);
    assert_earn("jelly", "2\n1 1\n1 -1\n", 0.0, &["HaruHaru"]);
    assert_earn("marbles", NO_ROUTE, 0.0, &["", "R", "It is not impossible", "no idea", "1"]);
    assert_earn("marbles", MARBLES, 0.0, &["", "2", "R", "RDL", "<answer></answer>", "é"]);
    assert_earn("marbles", MARBLES, 0.1, &["LLLLLLLLRD"]);
    assert_earn("marbles", MARBLES, 0.0, &["LLLLLLLLLRD"]);
    assert_earn("15653", MARBLES, 1.0 / 11.0, &["LLLLLLLLLRD"]);
}

#[test]
fn a_hedge_earns_no_more_than_its_last_route() {
    for name in ["jelly", "monkey", "leetcode-909", "marbles"] {
        let judge = name.parse().unwrap();
        let rows = dataset(judge, 0.0);
        for ((board, right), (_, other)) in rows.iter().zip(&rows[1..]) {
            let (right, other) = (right.as_deref().unwrap(), other.as_deref().unwrap());
            assert_eq!(reward(judge, board, &format!("<answer>{right}</answer>")), 1.0);
            let last = reward(judge, board, &format!("<answer>{other}</answer>"));
            for hedge in [
                format!("<answer>{right}</answer> <answer>{other}</answer>"),
                format!("<answer>{right}</answer> or \\boxed{{{other}}}"),
                format!("<answer>{right} or {other}</answer>"),
                format!("<answer>{right}\n{other}</answer>"),
                format!("<answer>{right}<br>{other}</answer>"),
                format!("<answer>{right} <or> {other}</answer>"),
                format!(r"\boxed{{{right}\\{other}}}"),
                format!("{right}\n{other}"),
                format!("{right}, {other}"),
            ] {
                let is_one_route = right.is_empty() || other.is_empty();
                assert!(is_one_route || reward(judge, board, &hedge) <= last, "{hedge}");
            }
        }
    }
}

#[test]
fn no_constant_reply_earns_more_than_the_share_of_unsolvable_boards() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for name in ["jelly", "monkey", "hackerrank-snakes", "leetcode-909", "marbles", "15653"] {
        let judge: Judge = name.parse().unwrap();
        let rows = dataset(judge, 0.25);
        let mean = |reply: &str| {
            rows.iter().map(|(board, _)| reward(judge, board, reply)).sum::<f64>() / 120.0
        };
        assert_eq!(mean("impossible"), 0.25, "{name}");
        // A route that earns anything solves some board, so the boards' own are the best guesses.
        let routes: Vec<_> = rows.iter().filter_map(|(_, route)| route.clone()).collect();
        let mut replies = routes.clone();
        replies.extend(["", "<answer></answer>", "0", "1", "YES", "HaruHaru"].map(String::from));
        replies.extend([judge.prompt(&rows[0].0).unwrap(), routes.join(" "), routes.join("\n")]);
        for _ in 0..50 {
            let [first, second] = [(); 2].map(|()| rng.choice(&routes).unwrap());
            replies.push(format!("{first} {second}"));
            replies.push(format!("<answer>{first}</answer><answer>-1</answer>"));
            replies.push(format!("<answer>{first} or impossible</answer>"));
        }
        for reply in replies {
            assert!(mean(&reply) <= 0.25, "{name}: {reply} earns {}", mean(&reply));
        }
    }
}

#[test]
fn a_prompt_shows_the_board_and_the_judges_cap() {
    let prompt = |judge: &str, text: &str| {
        let judge: Judge = judge.parse().unwrap();
        judge.prompt(&judge.read(text.as_bytes()).unwrap()).unwrap()
    };
    assert!(prompt("marbles", MARBLES).contains("\n\n#####\n#R..#\n#B#O#\n#####\n\n"));
    assert!(prompt("marbles", MARBLES).contains("at most 10 moves"));
    assert!(!prompt("15653", MARBLES).contains("at most"));
    assert!(prompt("jumpgame", "1\n2\n1 7\n1 0\n").contains("\n\n1 7\n1 -1\n\n"));
    let monkey = prompt("monkey", "7\n3 2\n0 0 1\n1 1 0\n");
    assert!(
        ["2 rows and 3 columns", "\n0 0 1\n1 1 0\n", "use is 7."]
            .iter()
            .all(|it| monkey.contains(it))
    );
    let snakes = prompt("leetcode-909", "[[-1,-1],[-1,3]]");
    assert!(
        ["square 4.", "Ladders: 2 to 3\n", "Snakes: none\n"].iter().all(|it| snakes.contains(it))
    );
}
