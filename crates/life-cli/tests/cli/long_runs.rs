//! A run that cannot end as asked keeps what it has computed.

use crate::common::Folder;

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

/// The glider at generation 400, in version 1 of the format.
const CHECKPOINT: &str = "[M2] (life-core)
#R B3/S23
#G 400
#C life-checkpoint 1: start 066d88ba, population 5
$$$.....*$......*$....***$
4 1 0 0 0
5 2 0 0 0
6 0 0 0 3
7 0 0 0 4
8 0 0 0 5
";

#[test]
fn a_run_goes_on_from_its_checkpoint_and_from_no_other_file() {
    let folder = Folder::new();
    folder.write("run.mc", CHECKPOINT);
    for (other, cause) in [
        ("@acorn -n 99999", "not a checkpoint"),
        ("@glider --rule B36/S23 -n 99999", "not a checkpoint"),
        ("@glider --board 99x99 -n 99999", "not a checkpoint"),
        ("run.mc -n 99999", "not a checkpoint"),
        ("@glider -n 3", "past 3"),
    ] {
        folder.run(&format!("step {other} --checkpoint run.mc")).fails(1, &["run.mc", cause]);
        assert_eq!(folder.read("run.mc"), CHECKPOINT);
    }
    folder.run("step @glider --checkpoint -").fails(2, &["regular file"]);
    folder.run("step @glider --checkpoint nowhere/run.mc").fails(1, &["nowhere"]);

    let resumed = folder.run("step @glider -n 1001 --checkpoint run.mc").ok();
    assert!(resumed.err.contains("from generation 400"), "{}", resumed.err);
    assert_eq!(resumed.out, folder.run("step @glider -n 1001").ok().out);
    assert!(folder.names().is_empty());
    folder.run("step @glider --checkpoint same.mc -o same.mc").ok();
    assert_eq!(folder.names(), ["same.mc"]);
}

#[cfg(target_os = "linux")]
mod signals {
    use std::io::Read;
    use std::process::{Child, Command};
    use std::time::{Duration, Instant};
    use std::{fs, thread::sleep};

    use super::check_rescue;
    use crate::common::{Folder, Ran};

    /// Only a failing test waits this long.
    const PATIENCE: Duration = Duration::from_secs(60);

    fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < PATIENCE, "waited for {what}");
            sleep(Duration::from_millis(2));
        }
    }

    /// Waits until the program has had a fifth of a second on a CPU.
    fn wait_for_work(child: &Child) {
        wait_until("work", || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
            stat.split(' ').nth(13).unwrap().parse::<u32>().unwrap() >= 20
        });
    }

    fn send(child: &Child, signal: &str) {
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Nothing reads the program's output until it has ended.
    fn interrupt(mut child: Child, signal: &str) -> Ran {
        send(&child, signal);
        wait_until("the end", || child.try_wait().unwrap().is_some());
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!(ran.code, Some(130), "{}", ran.err);
        ran
    }

    fn has_temporary_file(folder: &Folder) -> bool {
        // The trial before the run makes a small one too.
        let is_filling =
            |name: &str| fs::metadata(folder.path(name)).is_ok_and(|file| file.len() > 256);
        folder.names().iter().any(|name| name.starts_with(".life-cli-") && is_filling(name))
    }

    #[test]
    fn each_signal_saves_the_generation_reached() {
        for (start, engine, signal) in [
            ("--random 300x300", "dense", "INT"),
            ("@acorn --rule Seeds", "tiled", "HUP"),
            ("@acorn --rule Seeds", "hashlife", "TERM"),
        ] {
            let folder = Folder::new();
            let line = format!("step {start} --engine {engine} -n 1e12 -o out.rle");
            let child = folder.command(&line).spawn().unwrap();
            wait_for_work(&child);
            check_rescue(&folder, start, &interrupt(child, signal).err);
        }
    }

    #[test]
    fn the_same_command_goes_on_after_a_kill_and_after_a_signal() {
        for start in [
            "--random 300x300 --board K300*,300 --engine dense",
            "--random 99x99 --board infinite --rule B2/S/3 --engine hashlife",
        ] {
            let folder = Folder::new();
            let line = |count: &str| {
                format!("step {start} -n {count} --checkpoint run.mc --checkpoint-every 20ms")
            };
            let reached = || {
                folder.run("step run.mc -n 0 --json").json()["generation"]
                    .to_string()
                    .replace('"', "")
                    .parse::<u64>()
                    .unwrap()
            };
            let mut child = folder.command(&line("1e12")).spawn().unwrap();
            wait_until("a checkpoint", || folder.path("run.mc").exists());
            child.kill().and_then(|()| child.wait()).unwrap();
            let first = reached();

            let child = folder.command(&line("1e12")).spawn().unwrap();
            wait_until("a later checkpoint", || reached() > first);
            assert!(interrupt(child, "TERM").err.contains("the same command goes on"));
            let goal = (reached() + 3).to_string();
            let direct = folder.run(&format!("step {start} -n {goal}")).ok().out;
            assert!(folder.run(&line(&goal)).ok().out == direct);
        }
    }

    #[test]
    fn a_run_under_nohup_outlives_a_hang_up() {
        let folder = Folder::new();
        let line = "exec nohup life-cli step --random 300x300 --engine dense -n 1e12 -o out.rle";
        let mut child = folder.shell(line).spawn().unwrap();
        wait_for_work(&child);
        send(&child, "HUP");
        sleep(Duration::from_millis(300));
        assert!(child.try_wait().unwrap().is_none() && folder.names().is_empty());
        interrupt(child, "TERM");
    }

    #[test]
    fn a_signal_during_the_write_saves_the_result_and_leaves_no_litter() {
        let folder = Folder::new();
        let child = folder.command("step --random 2500x2500 -n 2 -o out.lif").spawn().unwrap();
        wait_until("the write", || has_temporary_file(&folder));
        check_rescue(&folder, "--random 2500x2500", &interrupt(child, "INT").err);
    }

    #[test]
    fn a_signal_ends_a_write_to_a_pipe_that_nobody_reads() {
        let folder = Folder::new();
        let mut child = folder.command("step --random 900x900 -n 2").spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        check_rescue(&folder, "--random 900x900", &interrupt(child, "TERM").err);
    }

    #[test]
    fn a_signal_keeps_the_finished_rows() {
        for line in [
            "series --random 600x600 -n 1e9 -o",
            "identify @gosper-gun --rule Seeds --max-population 500 --csv",
        ] {
            let folder = Folder::new();
            let child = folder.command(&format!("{line} out.csv")).spawn().unwrap();
            wait_until("the write", || has_temporary_file(&folder));
            assert!(interrupt(child, "INT").err.contains("out.partial.csv"));
            assert_eq!(folder.names(), ["out.partial.csv"]);
            let rows = folder.read("out.partial.csv");
            let (last, commas) = (rows.lines().count() - 2, |row: &str| row.matches(',').count());
            assert!(rows.ends_with('\n') && rows.contains(&format!("\n{last},")));
            assert_eq!(rows.lines().next().map(commas), rows.lines().last().map(commas));
        }
    }

    #[test]
    fn a_signal_keeps_the_finished_frames_or_the_generation_reached() {
        let (folder, line) = (Folder::new(), "render --random 1000x1000 -o out.gif -n");
        let child = folder.command(&format!("{line} 0..9000")).spawn().unwrap();
        wait_until("the write", || has_temporary_file(&folder));
        interrupt(child, "TERM");
        assert_eq!(folder.names(), ["out.partial.gif"]);
        let file = fs::File::open(folder.path("out.partial.gif")).unwrap();
        let frames = gif::Decoder::new(file).unwrap().into_iter();
        assert!(frames.map(Result::unwrap).count() > 0);

        let folder = Folder::new();
        let child = folder.command("render @acorn --rule Seeds -n 1e9 -o out.png").spawn().unwrap();
        wait_for_work(&child);
        check_rescue(&folder, "@acorn --rule Seeds", &interrupt(child, "INT").err);
    }

    #[test]
    fn a_signal_ends_other_commands_with_no_litter() {
        let folder = Folder::new();
        let child = folder.command("convert --random 4000x4000 -o out.lif").spawn().unwrap();
        wait_until("the write", || has_temporary_file(&folder));
        interrupt(child, "TERM");
        assert!(folder.names().is_empty());
        let child = folder.command("identify --random 2000x2000 --rule Seeds").spawn().unwrap();
        wait_for_work(&child);
        assert!(interrupt(child, "INT").out.contains("it was interrupted"));
        let child = Folder::new().command("soup --seed a --count 1e9").spawn().unwrap();
        wait_for_work(&child);
        assert!(interrupt(child, "HUP").out.contains(" soups\n"));
    }
}
