use super::edits::edits;
use super::outline::Outline;
use super::switch::switched;
use super::tokens::tokenise;
use crate::program::{Language, SourceFile};
use std::path::Path;

fn with_outline<T>(name: &str, text: &str, inspect: impl FnOnce(&Outline) -> T) -> T {
    let kind = Language::of(Path::new(name)).unwrap().kind;
    let tokens = tokenise(text, &SourceFile::new(name.as_ref(), text.as_bytes()).code());
    inspect(&Outline::new(text, kind, &tokens))
}

/// The tokens of each part, with spaces between them.
fn parts(name: &str, text: &str) -> Vec<String> {
    with_outline(name, text, |outline| {
        let parts = outline.parts.iter().map(|part| &outline.tokens[part.tokens.clone()]);
        parts
            .map(|tokens| tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" "))
            .collect()
    })
}

fn edited(name: &str, text: &str) -> Vec<String> {
    with_outline(name, text, |outline| {
        let edits = edits(outline, &["O", "HaruHaru"].into());
        edits.iter().map(|edit| edit.applied_to(text, 0..text.len())).collect()
    })
}

#[test]
fn the_parts_of_cpp_leave_out_types_sizes_and_directives() {
    let source = "#define rep(i, n) \\\n for (int i = 0; i < n; i++)\nconst int N = 9; // 크기 a<b\n\
        int a[N][2] = {{-1, 2}}; map<int, pair<int,int>> m = make<int, int>(x-1);\n\
        void f(int &k) { rep(i, k) { if (i<k && k>0) s += '{'; else cin >> k; }\n\
        for (int j = 0; j <= k; j++, k--) while (true) break; auto g = [&] { return -k; }; }";
    let expected =
        ["-1", "2", "make<int, int> ( x - 1 )", "i < k && k > 0", "s += '{'", "cin >> k"];
    let expected =
        [&expected[..], &["0", "j <= k", "j ++", "k --", "break", "return - k"]].concat();
    assert_eq!(parts("a.cpp", source), expected);
}

#[test]
fn a_java_variable_with_no_value_is_assigned_on_every_path() {
    let source = "class A { void f() { int a, b = 0; a = 1; b = 2; switch (a) { case 1: g(); } } }";
    assert_eq!(parts("a.java", source), ["0", "1", "b = 2", "g ( )"]);
}

#[test]
fn the_parts_of_python_are_logical_lines() {
    let source = "import sys\nif a: # 만약\n\tb = (1,\n 2) + \\\n c\nprint(f'{b}#')";
    assert_eq!(parts("a.py", source), ["if a :", "b = ( 1 , 2 ) + \\ c", "print ( f '{b}#' )"]);
}

#[test]
fn each_kind_of_slip_has_its_edit() {
    let source = "dx, dy = [1], [2]\nw, h = f()\nif x < w and s == '0':\n  x = dx[w][h] + dy[0][0]\nreturn -1";
    let all = edited("a.py", source);
    for (slip, right) in [
        ("x < w", "x <= w"),
        ("x < w", "x < h"),
        ("x < w", "x < w - 1"),
        ("and s", "and not s"),
        ("'0'", "'O'"),
        ("= dx", "= dy"),
        ("[w][h]", "[h][w]"),
        ("w, h", "h, w"),
        ("[2]", "[-2]"),
        ("-1", "0"),
        ("\nreturn", "\n  return"),
        ("w, h = f()", "pass"),
    ] {
        assert!(all.contains(&source.replace(slip, right)), "{right}");
    }
    assert!(!all.contains(&source.to_owned()) && !all.contains(&source.replace("x < w", "x < dx")));
}

#[test]
fn a_table_that_is_never_used_may_have_been_meant() {
    let source = "n = 0\nhx = [1]\nhy = [2]\n\nprint(hx[0], hx[1])";
    assert!(edited("a.py", source).contains(&source.replace("hx[1]", "hy[1]")));
}

#[test]
fn only_a_name_in_scope_stands_for_another() {
    let source =
        "int g = 0; void f(int p) { for (int i = 0; ; ) { int a = i; } use(p); int late = 1; }";
    let all = edited("a.cpp", source);
    let offers = |name| all.contains(&source.replace("use(p)", &format!("use({name})")));
    assert_eq!(["g", "i", "a", "late"].map(offers), [true, false, false, false]);
}

#[test]
fn no_piece_of_a_source_is_a_cause_for_panic() {
    for (name, source) in [
        ("a.py", include_str!("../../tests/programs/slips/13460-tuples.py")),
        ("a.java", include_str!("../../tests/programs/slips/13460-depth-first.java")),
        ("a.cpp", include_str!("../../tests/programs/slips/1600-macros.cpp")),
    ] {
        let mut count = 0;
        for piece in (0..source.len()).step_by(13).filter_map(|at| source.get(at..at + at % 150)) {
            with_outline(name, piece, |outline| {
                let mut edits = edits(outline, &["O"].into());
                edits.retain(|edit| outline.part_at(edit.token).is_some());
                edits.sort_by_key(|edit| edit.token);
                switched(outline, &edits);
                count += edits
                    .iter()
                    .filter(|edit| edit.describe(piece, "").starts_with("with"))
                    .count();
            });
        }
        assert!(count > 100, "{name}: {count}");
    }
}

/// Whether `stress` then ranks the line first is for `measure.py`, beside the slips, to tell.
#[test]
fn nearly_every_slip_is_undone_by_an_edit() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/slips");
    let list = std::fs::read_to_string(folder.join("slips.txt")).unwrap();
    let is_missed = |row: &&str| {
        let [name, right, slip] = row.split(" | ").collect::<Vec<_>>()[..] else { return false };
        let source = std::fs::read_to_string(folder.join(name)).unwrap();
        !edited(name, &source.replace(right, slip)).contains(&source)
    };
    let missed: Vec<_> = list.lines().filter(is_missed).collect();
    assert!(missed.len() <= 1, "{missed:#?}");
}
