//! What a release printed, wrote and exited with. JSON keys may be added, and nothing else may change.
//!
//! A transcript has shell commands after `$ `, each with its standard output and its exit code. To
//! record one, set `LIFE_RECORD` to a folder that holds the release's `life-cli`.
#![cfg(all(unix, feature = "sat"))]

use std::path::Path;
use std::{env, fs};

use crate::common::pty::Session;
use crate::common::{Folder, Ran, repository};
use serde_json::Value;

/// Keys whose values depend on the machine.
const MEASURED: [&str; 8] = [
    "seconds",
    "cells_per_second",
    "share_of_ceiling",
    "speedup",
    "ceiling",
    "vector_path",
    "bits",
    "engine",
];

fn shell(folder: &Folder, script: &str) -> std::process::Command {
    folder.shell(&match env::var("LIFE_RECORD") {
        Ok(release) => format!("PATH={release}:$PATH; {script}"),
        // A picture leaves out escaped spaceships by default, and this flag gives the release's.
        Err(_) => script.replace("render @acorn -n 5206", "render @acorn -n 5206 --whole"),
    })
}

fn holds(released: &Value, now: &Value) -> bool {
    let (Value::Object(released), Value::Object(now)) = (released, now) else { return false };
    released.iter().all(|(key, value)| match now.get(key) {
        Some(now) if MEASURED.contains(&key.as_str()) => value.is_string() == now.is_string(),
        now => now == Some(value),
    })
}

/// What has been changed on purpose: the words of `identify`, and the version of a new search's file.
fn as_released(script: &str, now: String) -> String {
    let is_measures = |line: &&str| {
        script.contains("identify") && line.starts_with("  ") && !line.starts_with("   ")
    };
    let lines = now
        .split_inclusive('\n')
        .filter(|line| !is_measures(line) && !line.ends_with("each period\n"));
    [
        ("life-search 2", "life-search 1"),
        ("symmetry C1\n", ""),
        (" cells and period 4", " cells"),
        (" (proved): a period-30 gun, at 1/6 cell a generation", ""),
        ("no end is proved by generation 100, which has 76 cells; it reached --max-generations 100", UNKNOWN),
    ]
    .iter()
    .fold(lines.collect(), |text: String, (new, old)| text.replace(new, old))
}

const UNKNOWN: &str = "it reached --max-generations 100 or --max-population 1000000";

fn is_same(released: &str, now: &str) -> bool {
    let json = |line| serde_json::from_str::<Value>(line).ok();
    let is_same_line = |(released, now)| {
        released == now || json(released).zip(json(now)).is_some_and(|(a, b)| holds(&a, &b))
    };
    released.split('\n').count() == now.split('\n').count()
        && released.split('\n').zip(now.split('\n')).all(is_same_line)
}

#[test]
fn release_790038a() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/790038a.txt");
    let (folder, mut recorded) = (Folder::new(), String::new());
    std::os::unix::fs::symlink(repository().join("patterns"), folder.path("patterns")).unwrap();
    for entry in format!("\n{}", fs::read_to_string(&path).unwrap()).split("\n$ ").skip(1) {
        let (script, released) = entry.split_once('\n').unwrap_or((entry, ""));
        let ran = Ran::from(shell(&folder, script).output().unwrap());
        let now = format!("{}[exit {}]", ran.out, ran.code.unwrap());
        recorded += &format!("$ {script}\n{now}\n");
        assert!(
            env::var_os("LIFE_RECORD").is_some()
                || is_same(released.trim_end(), &as_released(script, now.clone())),
            "$ {script}\n{released}\nis now\n{now}\n{}",
            ran.err
        );
    }
    if env::var_os("LIFE_RECORD").is_some() {
        fs::write(path, recorded).unwrap();
    }
}

#[test]
fn only_added_keys_and_measurements_may_differ() {
    let released = r#"{"a":"1","seconds":2.0}"#;
    assert!(is_same(released, r#"{"a":"1","b":0,"seconds":3.5}"#));
    for now in [r#"{"a":1,"seconds":2.0}"#, r#"{"a":"1"}"#, r#"{"a":"1","seconds":"2"}"#, ""] {
        assert!(!is_same(released, now), "{now}");
    }
}

/// The commands that need a terminal, with the files that 790038a wrote.
#[test]
fn play_and_watch() {
    let folder = Folder::new();
    let start = |script: &str| Session::start(&shell(&folder, script), 80, 24);
    let mut play = start("exec life-cli play @blinker --board 9x9");
    play.sees("pop 3").send("\x7f").sees("gen 1").send("\x1bOS").sees("life.pat").send("\r");
    assert_eq!(play.sees("Saved").send("\x03").end().0, 0);
    assert_eq!(folder.read("life.pat"), PLAYED);
    assert_eq!(start("life-cli watch --seed a --board 6x6 --speed full --runs 9").end().0, 0);
    assert_eq!([folder.read("life.max"), folder.read("life.min")], WATCHED);
}

const PLAYED: &str = "\
!PAT 1 board=9x9 rule=B3/S23 gen=1 pos=0,-1
!Name: Blinker
!The smallest oscillator, with period 2
O
O
O
";
const WATCHED: [&str; 2] = [
    "\
#CXRLE Pos=-3,-3 Gen=0
#N Soup 1 of a
#C A record of life-cli watch: it settles at generation 27
x = 6, y = 6, rule = B3/S23:P6,6
2o2bo$o2bobo$2bo2bo$o2bobo$2b4o$o3bo!
",
    "\
#CXRLE Pos=-3,-3 Gen=0
#N Soup 2 of a
#C A record of life-cli watch: it settles at generation 3
x = 6, y = 6, rule = B3/S23:P6,6
b5o$5bo$2o2b2o$2b4o$2b2o$3b3o!
",
];
