//! `step`, `convert`, `patterns` and `bench`, as a script sees them.

use crate::common::Folder;
use serde_json::json;

#[test]
fn the_main_job_writes_the_file_to_a_pipe_and_the_summary_beside_it() {
    let folder = Folder::new();
    folder.write("glider.pat", ".O\n..O\nOOO\n");
    let ran = folder.run("step glider.pat -n 100").ok();
    assert_eq!(ran.out, "!PAT 1 board=318x188 rule=B3/S23 gen=100 pos=24,24\n.O.\n..O\nOOO\n");
    assert!(
        ran.err.starts_with("generation 100, population 5, board 318x188, engine "),
        "{}",
        ran.err
    );
    // It ends as a block on the bottom edge.
    assert_eq!(folder.pipe(&ran.out, "step - -n 1,000 --json").json()["population"], "4");
}

#[test]
fn json_has_the_documented_keys() {
    let mut object = Folder::new().run("step @glider -n 2^100 --json").json();
    assert!(object["seconds"].take().is_f64());
    let far = "316912650057057350374175801344";
    let expected = json!({
        "generation": "1267650600228229401496703205376", "population": "5",
        "bounds": { "x": far, "y": far, "width": "3", "height": "3" },
        "rule": "B3/S23", "board": "infinite", "engine": "hashlife", "seconds": null,
    });
    assert_eq!(object, expected);
    assert!(Folder::new().run("step @diehard -n 130 --json").json()["bounds"].is_null());
}

#[test]
fn a_cycle_is_skipped_exactly() {
    let folder = Folder::new();
    let cells = |line: &str| folder.run(line).ok().out.split_once('\n').unwrap().1.to_owned();
    // Both counts leave 40 when divided by 120, which the settled board's period divides.
    assert_eq!(
        cells("step patterns/hline.pat -n 1e15"),
        cells("step patterns/hline.pat -n 10000 --engine dense")
    );
    assert_eq!(
        cells("step patterns/hline.pat -n 10120 --engine sparse"),
        cells("step patterns/hline.pat -n 10000")
    );
}

#[test]
fn random_boards_are_the_same_everywhere() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert --random 8x2 --seed 7 --to cells").ok().out, "O.OOOO\n..O.O.\n");
    assert_eq!(
        folder.run("convert --random 100x100 --density 30% --json").json()["population"],
        "3008"
    );
    assert_eq!(
        folder.run("convert --random 70x3 --density 1 --board 70x3:torus --json").json()["population"],
        "210"
    );
}

#[test]
fn the_output_format_follows_the_flag_then_the_name_then_the_input() {
    let folder = Folder::new();
    folder.run("convert @glider -o a.mc.gz").ok();
    assert!(folder.run("step a.mc.gz").ok().out.starts_with("[M2]"));
    folder.run("convert a.mc.gz -o b.rle --to life106").ok();
    assert!(folder.read("b.rle").starts_with("#Life 1.06"));
    folder.run("step b.rle -n 4 -o b.rle").ok();
    assert!(folder.read("b.rle").starts_with("#CXRLE Pos=1,1 Gen=4\n#N Glider\n"));
    assert!(
        folder
            .run("convert b.rle --to cells")
            .ok()
            .err
            .contains("does not keep the position, the generation 4")
    );
    assert!(folder.run("step xq4_153 -n 4").ok().out.ends_with("3o$2bo$bo!\n"));
    assert_eq!(folder.names(), ["a.mc.gz", "b.rle"]);
}

#[test]
fn boards_and_rules_can_be_chosen() {
    let folder = Folder::new();
    let centred = folder.run("convert @acorn --rule HighLife:T30,20").ok().out;
    assert!(
        centred.contains("Pos=-3,-1") && centred.contains("rule = B36/S23:T30,20"),
        "{centred}"
    );
    folder
        .pipe("#CXRLE Pos=40,0\n3o!", "step - --board 20x20")
        .fails(1, &["at (40, 0) does not fit", "--board"]);
    folder.run("step @gosper-gun --board 20x20").fails(1, &["36x9", "20x20"]);
    folder.run("step @acorn --rule B3/S23:T30,20 --board 30x20").fails(2, &["contradicts"]);
    folder.run("step @acorn --engine dense").fails(1, &["bounded board"]);
    folder.run("step @acorn --board 9x9 --engine hashlife").fails(1, &["unbounded plane"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    for line in [
        "step",
        "step @glider -n -1",
        "step @glider -n 1.5",
        "step @glider --board 0x0",
        "step @glider --to bitplane",
        "step @glider --seed 1",
        "step --random 9x9 --density 2",
    ] {
        Folder::new().run(line).fails(2, &["error"]);
    }
}

#[test]
fn bad_input_is_named_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("out.rle", "precious");
    folder.write("empty.pat", "");
    folder.write("typo.pat", "!Name: \x1B[2J\n.O.\n.0.\n");
    folder.write("dump.pat", [0u8, 255, 0, 0].repeat(1880));
    for (input, saying) in [
        ("missing.pat", &["cannot read missing.pat"][..]),
        (".", &["cannot read ."]),
        ("empty.pat", &["empty.pat", "empty"]),
        ("typo.pat", &["typo.pat", "line 3, column 2", "`0`"]),
        ("dump.pat", &["binary", "--from bitplane"]),
        ("@nothing", &["life-cli patterns"]),
        ("@glider --board 2000000000x2000000000 --engine sparse", &["memory"]),
        ("--random 2000000000x2000000000", &["memory"]),
        ("--random 9000x9000 --memory 1M", &["memory"]),
    ] {
        folder.run(&format!("step {input} -o out.rle")).fails(1, saying);
    }
    folder.run("step @glider -o no/such/folder.rle").fails(1, &["cannot write"]);
    assert_eq!((folder.read("out.rle").as_str(), folder.names().len()), ("precious", 4));
    assert_eq!(folder.run("convert dump.pat --from bitplane --json").json()["board"], "318x188");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("convert --random 2000x2000").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(crate::common::Ran::from(child.wait_with_output().unwrap()).ok().err, "");
}

#[test]
fn listings() {
    let folder = Folder::new();
    assert!(folder.run("patterns").ok().out.contains("@acorn"));
    assert_eq!(folder.run("patterns --keys").ok().out.lines().count(), 32);
    folder.write("twice.key", "A# a 1 1 1\nB# b 1 1 1\nC# a 1 1 1\n");
    folder.run("patterns --keys twice.key").fails(1, &["line 1 and again on line 3"]);
}

#[test]
fn bench_names_the_vector_path_and_its_ceiling() {
    let out = Folder::new().run("bench --quick").ok().out;
    assert!(out.starts_with("vector path ") && out.contains("% of the ceiling"), "{out}");
}
