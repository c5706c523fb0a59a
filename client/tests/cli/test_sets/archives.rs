use super::packing::*;
use crate::support::*;
use puzzled_puzzles::Judge;

#[test]
fn a_tree_of_all_judges_gives_the_same_as_a_folder_and_in_each_archive() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    let tree = all_judges(&sandbox);
    unpack(&sandbox, "set", &tree);
    let folder =
        sandbox.run("check set --json --as-judge --summary").code(0).says("2 files skipped");
    assert_eq!(folder.verdicts(), vec!["optimal"; 3 * Judge::all().count()]);
    for record in folder.json() {
        let own_folder = format!("boj-{}", record["judge"].as_str().unwrap());
        assert!(record["source"].as_str().unwrap().contains(&own_folder), "{record}");
    }
    let tar = tar(&tree);
    for (name, bytes) in [
        ("set.zip", zip(&tree)),
        ("set.tar.gz", gzip(&tar)),
        ("set.tar.zst", zstd(&tar)),
        ("download", gzip(&tar)),
        ("set.tar", tar),
    ] {
        sandbox.write(name, bytes);
        for flags in ["-j 1".into(), "-j 3".into(), format!("--server {}", daemon.address)] {
            let ran = sandbox.run(&format!("check {name} --json --as-judge --summary {flags}"));
            let out =
                ran.code(0).says("2 files skipped").out.replace(&format!("\"{name}/"), "\"set/");
            assert_eq!(out, with_slashes(&folder.out), "{name} {flags}");
        }
    }
}

#[test]
fn a_compressed_file_reads_as_its_text() {
    let sandbox = Sandbox::new();
    let text = SNAKES.repeat(30_000);
    let answers = "4\n".repeat(30_000);
    let in_two_parts = [gzip(&text.as_bytes()[..1001]), gzip(&text.as_bytes()[1001..])].concat();
    sandbox.write("a.in.gz", &in_two_parts).write("b.zst", zstd(text.as_bytes()));
    assert!(sandbox.run("solve a.in.gz").code(0).out == answers);
    assert!(sandbox.run("solve snakes b.zst").code(0).out == answers);
    assert!(sandbox.pipe("solve auto", &in_two_parts).code(0).out == answers);
    sandbox
        .write("a.out.gz", gzip(answers.as_bytes()))
        .run("check a.in.gz")
        .code(0)
        .says("30000 optimal");

    sandbox.write("cut.gz", &in_two_parts[..in_two_parts.len() - 300]).write("c.in", SNAKES);
    let ran = sandbox.run("solve snakes cut.gz c.in").code(2).says("truncated");
    assert!(ran.out.ends_with("c.in: 4\n"));
}

#[test]
fn compressed_data_may_pause_anywhere_on_a_pipe() {
    use std::io::Write;
    let sandbox = Sandbox::new();
    let padded = [gzip(SNAKES.as_bytes()), vec![0; 9], gzip(SNAKES.as_bytes())].concat();
    for bytes in [padded, zstd(SNAKES.repeat(2).as_bytes())] {
        let mut child = sandbox.start("solve auto");
        let mut stdin = child.stdin.take().unwrap();
        for piece in bytes.chunks(3) {
            stdin.write_all(piece).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        drop(stdin);
        assert_eq!(Ran::of(child).code(0).out, "4\n4\n");
    }
}

#[test]
fn odd_names_are_read_and_nothing_is_unpacked() {
    let sandbox = Sandbox::new();
    let tree = files(&[
        ("../up.in", SNAKES),
        ("/rooted.in", SNAKES),
        ("./dotted.in", SNAKES),
        ("back\\slash.in", SNAKES),
        ("__MACOSX/._up.in", "\0\x05\x16\x07"),
        (".git/old.in", "junk"),
        ("????.in", SNAKES),
    ]);
    let mut zipped = zip(&tree);
    while let Some(at) = zipped.windows(4).position(|window| window == b"????") {
        // 예제 in CP949.
        zipped[at..at + 4].copy_from_slice(b"\xBF\xB9\xC1\xA6");
    }
    sandbox.write("in/a.zip", zipped).write("in/a.tar", tar(&tree[..6].to_vec()));
    let common = ["../up.in", "back/slash.in", "dotted.in", "rooted.in"];
    for (archive, last) in [("in/a.zip", Some("예제.in")), ("in/a.tar", None)] {
        let expected: String =
            common.into_iter().chain(last).map(|name| format!("{archive}/{name}: 4\n")).collect();
        assert_eq!(sandbox.run(&format!("solve {archive}")).code(0).out, expected);
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    assert_eq!(std::fs::read_dir(sandbox.path("in")).unwrap().count(), 2);
    sandbox.run("solve in/a.zip --write").code(2).says("cannot save answers into the archive");
}

/// Where the directory entry of a zip's first member starts.
fn first_entry(zip: &[u8]) -> usize {
    zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap()
}

#[test]
fn a_bad_member_of_a_zip_costs_no_other_its_result() {
    let sandbox = Sandbox::new();
    let whole =
        zip_by(&files(&[("1.in", SNAKES), ("2.in", SNAKES)]), zip::CompressionMethod::Stored);
    let entry = first_entry(&whole);
    let board = whole.windows(5).position(|window| window == b"51 98").unwrap();
    let damages: [(usize, &[u8], &str); 5] = [
        (entry + 8, &[1], "encrypted"),
        (entry + 10, &[9], "deflate64"),
        (entry + 24, &[5], "larger than its declared"),
        (entry + 24, &[0, 0, 0, 0xF0], "expands past the limit"),
        (board, b"52", "damaged (Invalid checksum)"),
    ];
    for (at, bytes, message) in damages {
        let mut damaged = whole.clone();
        damaged[at..at + bytes.len()].copy_from_slice(bytes);
        let ran = sandbox.write("a.zip", damaged).run("solve a.zip").code(2);
        assert_eq!(ran.says("a.zip/1.in: error").says(message).out, "a.zip/2.in: 4\n");
    }
    sandbox.write("a.zip", &whole[..entry]).write("b.in", SNAKES);
    assert_eq!(sandbox.run("solve a.zip b.in").code(2).says("truncated").out, "b.in: 4\n");
}

#[test]
fn a_truncated_tar_gives_the_members_before_the_cut() {
    let sandbox = Sandbox::new();
    let whole = tar(&files(&[("1.in", SNAKES), ("2.in", &SNAKES.repeat(100))]));
    // Within a header, between two members, and within a member.
    for length in [1100, 1024, 2000] {
        for (name, bytes) in
            [("a.tar", whole[..length].to_vec()), ("a.tgz", gzip(&whole[..length]))]
        {
            let ran = sandbox.write(name, bytes).run(&format!("solve {name}")).code(2);
            assert_eq!(ran.says("truncated").out, format!("{name}/1.in: 4\n"), "{length}");
        }
    }
    // The cut is in the compressed data, and in a tar that is too large to be read in one go.
    let (packed, large) =
        (gzip(&whole), tar(&files(&[("1.in", SNAKES), ("2.in", &SNAKES.repeat(30_000))])));
    for (name, bytes) in [("c.tgz", &packed[..packed.len() - 30]), ("c.tar", &large[..300_000])] {
        let ran = sandbox.write(name, bytes).run(&format!("solve {name}")).code(2);
        assert!(ran.says("truncated").out.starts_with(&format!("{name}/1.in: 4\n")));
    }
    sandbox.write("b.tar", SNAKES.repeat(100)).run("solve b.tar").code(2).says("no tar archive");
}

#[test]
fn a_member_that_expands_enormously_is_refused_and_the_others_are_read() {
    let sandbox = Sandbox::new();
    let member = |name: &str| zstd(&tar(&files(&[(name, SNAKES)]))[..1024]);
    let header = |size| zstd(tar_header(b"2.in", size).as_bytes());
    let zeros = zstd(&vec![0; 16 << 20]).repeat(80);
    let end = zstd(&[0; 1024]);
    let archive = [member("1.in"), header(80 << 24), zeros, member("3.in"), end].concat();
    let ran = sandbox.write("a.tar.zst", archive).run("solve a.tar.zst").code(2);
    let ran = ran.says("a.tar.zst/2.in: error").says("expands past the limit");
    assert_eq!(ran.out, "a.tar.zst/1.in: 4\na.tar.zst/3.in: 4\n");

    sandbox.write("b.tar.zst", [member("1.in"), header(1 << 50)].concat());
    let ran = sandbox.run("solve b.tar.zst").code(2).says("nothing was read from 2.in on");
    assert_eq!(ran.out, "b.tar.zst/1.in: 4\n");
}

#[test]
fn large_members_are_read_in_natural_order() {
    let sandbox = Sandbox::new();
    // An open board of these rows takes one step for each row after the first, and 999 across.
    let board =
        |rows: usize| format!("0\n1000 {rows}\n{}", ("0 ".repeat(999) + "0\n").repeat(rows));
    let mut tree = Files::new();
    for number in [10, 2, 9] {
        let rows = 150 + number;
        tree.push((format!("{number}.out"), format!("{}\n", rows + 998).into()));
        tree.push((format!("{number}.in"), board(rows).into()));
    }
    for (name, bytes) in
        [("a.tar", tar(&tree)), ("a.tar.zst", zstd(&tar(&tree))), ("a.zip", zip(&tree))]
    {
        let ran = sandbox.write(name, bytes).run(&format!("check monkey {name} -j 3")).code(0);
        assert_eq!(
            ran.out,
            [2, 9, 10].map(|number| format!("{name}/{number}.in:1: optimal\n")).concat()
        );
    }
}

#[test]
fn zeros_may_follow_gzip_data() {
    let padded = [gzip(SNAKES.as_bytes()), vec![0; 70_000]].concat();
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("a.in.gz", &padded).run("solve a.in.gz").code(0).out, "4\n");
    let followed = [&padded[..], b"and then some other text"].concat();
    sandbox.write("a.in.gz", followed).run("solve a.in.gz").code(2).says("damaged");
}

#[test]
fn a_zip_that_counts_too_few_members_is_an_error() {
    let mut bytes =
        zip(&files(&[("1.in", SNAKES), ("1.out", "4"), ("2.in", SNAKES), ("2.out", "9")]));
    let end = bytes.len() - 22;
    bytes[end + 8..end + 12].copy_from_slice(&[2, 0, 2, 0]);
    Sandbox::new().write("a.zip", bytes).run("check a.zip").code(2).says("only 2 of its 4 members");
}

#[test]
fn what_real_tools_write_is_read_or_called_unsupported() {
    let tools = [("zip", "-h"), ("tar", "--version"), ("xz", "-V"), ("zstd", "-V")];
    if !cfg!(unix) || !tools.iter().all(|(tool, flag)| has(tool, &[flag])) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("set/1.in", SNAKES.repeat(20)).write("set/1.out", "4\n".repeat(20));
    for (make, name, cause) in [
        ("zip -qr a.zip set", "a.zip", None),
        ("zip -qr - set | cat > b.zip", "b.zip", None),
        ("zip -qr -fz c.zip set", "c.zip", None),
        ("tar --format=pax -czf a.tgz set", "a.tgz", None),
        ("tar -cf - set | zstd -q > a.tar.zst", "a.tar.zst", None),
        ("zip -qr -P secret d.zip set", "d.zip", Some("encrypted")),
        ("tar -cf - set | xz > a.tar.xz", "a.tar.xz", Some("compressed with xz")),
        ("xz < set/1.in > 1.in.xz", "1.in.xz", Some("compressed with xz")),
        ("tar -cf - set | zstd -q --long=30 > b.tar.zst", "b.tar.zst", Some("zstd window")),
    ] {
        sandbox.shell(make).code(0);
        let ran = sandbox.run(&format!("check {name}")).code(if cause.is_some() { 2 } else { 0 });
        assert!(!ran.says(cause.unwrap_or("20 optimal")).err.contains("damaged"), "{name}");
    }
}

#[test]
fn a_link_in_a_tar_reads_as_its_target() {
    let mut builder = tar::Builder::new(Vec::new());
    builder.append(&tar_header(b"a/1.in", SNAKES.len() as u64), SNAKES.as_bytes()).unwrap();
    builder.append(&tar_header(b".data/x", SNAKES.len() as u64), SNAKES.as_bytes()).unwrap();
    for (kind, name, target) in [
        (tar::EntryType::Symlink, "c/chained.in", "hidden.in"),
        (tar::EntryType::Symlink, "c/hidden.in", "../.data/x"),
        (tar::EntryType::Symlink, "c/loop.in", "loop.in"),
        (tar::EntryType::Link, "b/hard.in", "a/1.in"),
        (tar::EntryType::Symlink, "b/soft.in", "../a/1.in"),
        (tar::EntryType::Symlink, "b/outside.in", "../../real.in"),
    ] {
        let mut header = tar_header(b"", 0);
        header.set_entry_type(kind);
        builder.append_link(&mut header, name, target).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("real.in", SNAKES).write("s.tar", builder.into_inner().unwrap());
    let ran = sandbox.run("solve s.tar").code(2).says("s.tar/b/outside.in: error");
    let read = ["a/1", "b/hard", "b/soft", "c/chained", "c/hidden"];
    let expected = read.map(|name| format!("s.tar/{name}.in: 4\n")).concat();
    assert_eq!(ran.says("s.tar/c/loop.in: error").out, expected);
}
