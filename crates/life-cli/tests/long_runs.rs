//! A run that cannot end as asked keeps what it has computed.

mod common;

use common::Folder;

#[test]
fn a_result_too_large_for_its_format_is_saved_as_macrocell() {
    let folder = Folder::new();
    folder.write("gun.rle", "precious");
    folder
        .run("step @gosper-gun -n 1e15 -o gun.rle")
        .fails(1, &["too many", "gun.gen1000000000000000.mc"]);
    assert_eq!(folder.read("gun.rle"), "precious");
    let resumed = folder.run("step gun.gen1000000000000000.mc -n 7 --json").json();
    let direct = folder.run("step @gosper-gun -n 1000000000000007 --json").json();
    assert_eq!(
        [&resumed["population"], &resumed["bounds"]],
        [&direct["population"], &direct["bounds"]]
    );
}

/// Checks that the one file in the folder is `start` at the generation that its name says.
fn check_rescue(folder: &Folder, start: &str, message: &str) {
    let [name] = &folder.names()[..] else { panic!("{:?}", folder.names()) };
    let generation = name.split('.').nth(1).unwrap().strip_prefix("gen").unwrap();
    assert!(message.contains(name.as_str()) && generation != "0", "{message}");
    assert!(
        folder.run(&format!("convert {name} --to rle")).ok().out
            == folder.run(&format!("step {start} -n {generation}")).ok().out
    );
}

#[test]
fn a_pattern_that_outgrows_the_memory_cap_is_saved() {
    let folder = Folder::new();
    let ran = folder.run("step @acorn --rule Seeds -n 1e6 --memory 200K -o out.rle");
    assert_eq!(ran.code, Some(1));
    assert!(ran.err.contains("memory"), "{}", ran.err);
    check_rescue(&folder, "@acorn --rule Seeds", &ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_saves_the_generation_reached() {
    use std::{fs, process::Command, thread::sleep, time::Duration};

    for (start, engine) in [
        ("--random 300x300", "dense"),
        ("@acorn --rule Seeds", "tiled"),
        ("@acorn --rule Seeds", "hashlife"),
    ] {
        let folder = Folder::new();
        let child = folder
            .command(&format!("step {start} --engine {engine} -n 1e12 -o out.rle"))
            .spawn()
            .unwrap();
        let is_listening = || {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
        };
        while !is_listening() {
            sleep(Duration::from_millis(10));
        }
        sleep(Duration::from_millis(200));
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let ran = common::Ran::from(child.wait_with_output().unwrap());
        assert_eq!(ran.code, Some(130), "{}", ran.err);
        check_rescue(&folder, start, &ran.err);
    }
}
