//! `--memory` and `ulimit -v` bound the whole process, and a run that meets them is saved.
#![cfg(target_os = "linux")]

use std::process::Stdio;
use std::{fs, thread, time::Duration};

use crate::common::{Folder, Ran};

/// Runs the program, and checks its peak against the cap that the line ends with.
fn within_cap(folder: &Folder, line: &str) -> Ran {
    /// What the program may take beyond the cap, in MiB.
    const ALLOWANCE: u64 = 30;
    let cap = life_files::memory::parse_amount(line.rsplit(' ').next().unwrap()).unwrap() >> 20;
    let mut child = folder.command(line).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let high =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = peak.max(high.map_or(0, |kibibytes| kibibytes.parse::<u64>().unwrap() >> 10));
        thread::sleep(Duration::from_millis(1));
    }
    assert!(peak <= cap + ALLOWANCE, "{line}: {peak} MiB");
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_busy_board_is_written_as_macrocell_within_the_cap() {
    let folder = Folder::new();
    within_cap(&folder, "step --random 6000x6000 -n 1 -o x.mc --memory 8M").ok();
    let population = |line: &str| folder.run(line).json()["population"].take();
    assert_eq!(
        population("convert x.mc --json"),
        population("step --random 6000x6000 -n 1 --json")
    );
    within_cap(&folder, "convert x.mc -o y.rle --memory 8M").fails(1, &["memory"]);
}

#[test]
fn every_command_keeps_to_the_cap() {
    for line in [
        "identify @block --board 20000x20000 --memory 64M",
        "identify --random 500x500 --board infinite --rule Seeds -n 1e4 --max-population 9 --csv x.csv --memory 200K",
        "render @glider --window 0,0,16000x16000 --cell-size 1 -o x.png --memory 16M",
        "render --random 3000x3000 --cell-size 1 -o x.svg --memory 40M",
        #[cfg(feature = "sat")]
        "parent --random 100x100 --memory 150M",
        "show --random 30000x30000 -n 1 --memory 16M",
    ] {
        let folder = Folder::new();
        within_cap(&folder, line).fails(1, &["memory"]);
        let kept = line.contains("--csv").then_some("x.partial.csv");
        assert_eq!(folder.names(), kept.as_slice(), "{line}");
    }
}

#[test]
fn the_default_cap_respects_the_address_space() {
    let folder = Folder::new();
    let limited = |line: &str| folder.script(&format!("ulimit -v 60000; life-cli {line}"));
    let start = "--random 4600x4600 --board infinite --rule B1/S --engine tiled";
    let ran = limited(&format!("step {start} -n 1e6"));
    let [name] = &folder.names()[..] else { panic!("{}", ran.err) };
    assert!(
        ran.code == Some(1) && ran.err.contains("memory") && ran.err.contains(name),
        "{}",
        ran.err
    );
    let saved = folder.run(&format!("convert {name} --json")).json();
    let direct = folder
        .run(&format!("step {start} --json -n {}", saved["generation"].as_str().unwrap()))
        .json();
    assert_eq!(
        [&saved["population"], &saved["bounds"]],
        [&direct["population"], &direct["bounds"]]
    );
    limited("step --random 5000x5000 -n 1 -o x.mc").ok();
    limited("step --random 40000x40000 --memory 4G").fails(1, &["memory"]);
}
