//! `transform`, `combine` and `find`, alone and in pipes.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::Folder;

/// The position and the runs of the RLE that a script prints.
#[track_caller]
fn cells(script: &str) -> String {
    let text = Folder::new().script(script).ok().out;
    let position = text.split_whitespace().find_map(|word| word.strip_prefix("Pos=")).unwrap();
    format!("{position} {}", text.lines().last().unwrap())
}

#[track_caller]
fn object(script: &str) -> Value {
    Folder::new().script(&format!("{script} --json")).json()
}

#[test]
fn changes_apply_in_the_order_given() {
    let ell = |flags: &str| cells(&format!("life-cli transform 'o$3o!' --to-origin {flags}"));
    assert_eq!(ell("--rotate 90"), "0,0 2o$o$o!");
    assert_eq!(ell("--shift -4,7 --rotate 180"), "-4,7 3o$2bo!");
    assert_eq!(ell("--rotate 270"), "0,0 bo$bo$2o!");
    assert_eq!(ell("--flip x"), "0,0 2bo$3o!");
    assert_eq!(ell("--flip y"), "0,0 3o$o!");
    assert_eq!(ell("--rotate 90 --flip x"), "0,0 2o$bo$bo!");
    assert_eq!(ell("--flip x --rotate 90"), "0,0 o$o$2o!");
    assert_eq!(ell("--crop 1,0,5x5 --shift 1,1"), "2,2 2o!");
    assert_eq!(ell("--shift 1,1 --crop 1,0,1x5"), "1,1 o$o!");
    assert_eq!(ell("--shift 1e30,5 --to-origin --shift 1,0 --shift 1,0"), "2,0 o$3o!");
    assert_eq!(ell("--tile 2x1 --gap 1"), "0,0 o3bo$3ob3o!");
}

#[test]
fn a_board_keeps_its_cells_or_refuses() {
    let folder = Folder::new();
    folder.run("transform @glider --board 10x10 --shift 20,0").fails(1, &["10x10"]);
    folder.run("transform @glider --rotate 45").fails(2, &["90, 180, 270"]);
    folder.run("transform @glider --tile 0x3").fails(2, &["at least 1"]);
    let around =
        |by| cells(&format!("life-cli transform @glider --board 10x10:torus --shift {by}"));
    assert_eq!(around("20,-10"), around("0,0"));
}

#[test]
fn each_input_stays_at_its_position() {
    let row = |op: &str| {
        let at = |x| format!("<(life-cli transform 3o! --to-origin --shift {x},0)");
        cells(&format!("life-cli combine {} {} {} {op}", at(0), at(1), at(2)))
    };
    assert_eq!(row(""), "0,0 5o!");
    assert_eq!(row("--op xor"), "0,0 obobo!");
    assert_eq!(row("--op and"), "2,0 o!");
    assert_eq!(row("--op minus"), "0,0 o!");
    Folder::new().run("combine - -").fails(2, &["standard input"]);
    let mixed = Folder::new().pipe("x = 1, y = 1, rule = B36/S23\no!", "combine @block -").ok();
    assert!(mixed.err.contains("B36/S23") && mixed.out.contains("B3/S23"), "{}", mixed.err);
}

#[test]
fn find_agrees_with_the_census() {
    let count = |needle: &str| {
        object(&format!("life-cli step @acorn -n 5206 | life-cli find {needle} -"))["count"].clone()
    };
    let census = &Folder::new().run("identify @acorn --json").json()["census"];
    let expected = |code: &str| Value::from(census[code].to_string().replace('"', ""));
    assert_eq!(count("@block"), expected("xs4_33"));
    assert_eq!(count("xs6_696 --any-orientation"), expected("xs6_696"));
    assert_eq!(count("@glider --any-orientation --any-phase"), expected("xq4_153"));
}

#[test]
fn the_margin_the_mask_and_the_limit() {
    let find = |flags: &str| {
        let found =
            object(&format!("life-cli transform 3o2bo! --to-origin | life-cli find o! - {flags}"));
        let places: Vec<_> =
            found["matches"].as_array().unwrap().iter().map(|at| &at["x"]).collect();
        json!([found["count"], places])
    };
    assert_eq!(find(""), json!(["1", ["5"]]));
    assert_eq!(find("--margin 3"), json!(["0", []]));
    assert_eq!(find("--margin 0 --limit 2"), json!(["4", ["0", "1"]]));
    assert_eq!(find("--dead '!'")[0], "4");
}

#[test]
fn matches_are_replaced_or_written() {
    let two = "life-cli transform '2o3b3o$2o!' --to-origin | life-cli find";
    assert_eq!(cells(&format!("{two} @block - --replace '!'")), "5,0 3o!");
    assert_eq!(cells(&format!("{two} @block - --to rle")), "0,0 2o$2o!");
}

#[test]
fn a_gun_after_1e30_generations_is_a_value_like_any_other() {
    let folder = Folder::new();
    let gun = folder.run("step @gosper-gun -n 1e30 -o gun.mc --json").json();
    let turned = folder.run("transform gun.mc --rotate 90 --json").json();
    assert_eq!(turned["population"], gun["population"]);
    assert_eq!(turned["bounds"]["width"], gun["bounds"]["height"]);
    assert_eq!(folder.run("combine gun.mc gun.mc --op xor --json").json()["population"], "0");
    // 1e30 is 100 and a number of periods, each of which adds a glider.
    let gliders = |file: &str| {
        let found = folder.run(&format!("find @glider {file} --any-phase --json")).json();
        found["count"].as_str().unwrap().parse::<u128>().unwrap()
    };
    folder.run("step @gosper-gun -n 100 -o early.rle").ok();
    assert_eq!(gliders("gun.mc"), gliders("early.rle") + (10u128.pow(30) - 100) / 30);
}

#[test]
fn a_file_may_be_rle_itself() {
    assert_eq!(object("life-cli identify 'bo$2bo$3o!'")["apgcode"], "xq4_153");
    assert_eq!(object("life-cli step $'x = 3, y = 1, rule = B36/S23\\n3o!'")["rule"], "B36/S23");
    Folder::new().run("step boo").fails(1, &["boo"]);
}

#[test]
fn a_pattern_wraps_around_a_torus_before_it_is_combined() {
    let folder = Folder::new();
    folder.write("torus.rle", "#CXRLE Pos=-4,0\nx = 1, y = 1, rule = B3/S23:T8,8\no!");
    folder.write("beyond.rle", "#CXRLE Pos=3,0\nx = 2, y = 1\n2o!");
    for (operation, population) in [("union", "2"), ("xor", "1"), ("and", "1"), ("minus", "0")] {
        let result =
            folder.run(&format!("combine torus.rle beyond.rle --op {operation} --json")).json();
        assert_eq!(result["population"], population, "{operation}");
    }
}
