//! `series`.

use crate::common::Folder;

#[track_caller]
fn rows(arguments: &str) -> Vec<String> {
    let out = Folder::new().run(&format!("series {arguments}")).ok().out;
    out.lines().map(String::from).collect()
}

#[test]
fn there_is_a_row_for_each_generation() {
    assert_eq!(
        rows("@blinker --board 5x4 -n 2"),
        [
            "generation,population,density,births,deaths,x,y,width,height",
            "0,3,0.15,0,0,-1,0,3,1",
            "1,3,0.15,2,2,0,-1,1,3",
            "2,3,0.15,2,2,-1,0,3,1"
        ]
    );
    // Also after the pattern has died, and under a rule that flashes.
    assert_eq!(rows("@diehard -n 500")[501], "500,0,0.0,0,0,,,0,0");
    assert_eq!(rows("@glider --rule B03/S23 -n 9").len(), 11);
}

#[test]
fn rows_agree_with_step() {
    let rows = rows("@gosper-gun -n 1e12 --every 3e11");
    assert_eq!(rows.len(), 5);
    let last = Folder::new().run("step @gosper-gun -n 9e11 --json").json();
    let fields: Vec<_> = rows[4].split(',').collect();
    let expected = [&last["generation"], &last["population"], &last["bounds"]["width"]];
    assert_eq!(expected, [fields[0], fields[1], fields[7]]);
}

#[test]
fn seeds_come_in_order_on_any_number_of_threads() {
    let on = |threads| rows(&format!("--random 20x20 --seeds 3..9 -n 30 --threads {threads}"));
    let all = on(1);
    assert_eq!((all.len(), &all), (1 + 7 * 31, &on(3)));
    assert!(all[0].starts_with("seed,generation,"));
    let fifth: Vec<_> = all.iter().filter_map(|row| row.strip_prefix("5,")).collect();
    assert_eq!(fifth, rows("--random 20x20 --seed 5 -n 30")[1..]);
}

#[test]
fn wrong_usage_is_named() {
    let folder = Folder::new();
    folder.run("series @glider -n 5 --seeds 1..3").fails(2, &["--seeds"]);
    folder.run("series --random 9x9 -n 5 --seeds 3..1").fails(2, &["ends before"]);
    folder.run("series @glider -n 1e30").fails(2, &["--every"]);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_an_endless_series() {
    let ran = Folder::new().script("life-cli series @glider -n 1e15 | head -3").ok();
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (3, ""));
}
