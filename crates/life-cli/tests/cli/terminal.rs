//! `play`, `watch` and `show`, through the real binary in a pseudo-terminal.
#![cfg(unix)]

use crate::common::Folder;
use crate::common::pty::{Session, close_terminal};

const ESC: &str = "\x1b[27u";
const DELETE: &str = "\x1b[3~";
const RIGHT: &str = "\x1b[C";
const END: &str = "\x1b[F";
const F1: &str = "\x1bOP";
const F3: &str = "\x1bOR";
const F4: &str = "\x1bOS";
const CTRL_U: &str = "\x15";

fn start(folder: &Folder, line: &str) -> Session {
    Session::start(&folder.command(line), 80, 24)
}

#[test]
fn play_by_keyboard() {
    let folder = Folder::new();
    let mut play = start(&folder, "play");
    play.sees("Stopped  gen 0  pop 0").sees("318x188");
    play.send("?").sees("no shape").send("\x06").sees("*Flipper farm [^F]");
    play.send("L").send(RIGHT).sees("Corner [L]  at 1,0").send("\t\x1b[Z\r").sees("pop 3");
    play.send("\x7f").sees("gen 1  pop 4").send(DELETE).sees("gen 0  pop 3");
    play.send(" ").sees("Running").sees("pop 4").send(" ").sees("Stopped");
    play.send("\x1b0").sees("Clear the board?").send("\r").send(END).sees("Quick restore");
    play.send("-").sees("ERASE").sees("pop 4");
    play.send(ESC).sees("Unsaved work").send("s").sees("life.pat").send("\r");
    assert_eq!(play.end().0, 0);
    let saved = folder.run("convert life.pat --json").json();
    assert_eq!([&saved["population"], &saved["board"]], ["4", "318x188"]);
}

#[test]
fn play_by_mouse_with_the_user_s_keys() {
    let folder = Folder::new();
    folder.write("my.key", "Dot# . 1 1 1\nBar# b 3 1 111");
    let mut play = start(&folder, "play --keys my.key --board 20x10");
    play.click("F1 Help").click("b  Bar").sees("Place Bar");
    play.click_at(2, 40, 11).click_at(0, 40, 11).sees("pop 3");
    play.click("Bksp Step").sees("gen 1").click("Del Back").sees("gen 0");
    play.sees("zoom 8:1").click_at(65, 40, 11).sees("zoom 4:1");
    play.click("F4 Save").click("[Save]").sees("Saved life.pat");
    play.click("Menu").click("Clear").click("Yes").sees("pop 0");
    play.click("F3 Open").click("my.key").sees("my.key: ").sees("pop 0");
    play.click("Menu").click("Undo").sees("pop 3").click("Esc Quit");
    assert_eq!(play.end().0, 0);
    assert!(folder.read("life.pat").ends_with("O\nO\nO\n"));
}

#[test]
fn play_keeps_the_board_and_other_files() {
    let folder = Folder::new();
    folder.write("broken.rle", "x = 1, y = 1\n3");
    folder.write("evil.rle", "#N \x1b]0;title\x07\n2o$2o!");
    let mut play = start(&folder, "play @acorn");
    play.sees("pop 7")
        .send(F3)
        .sees("broken.rle")
        .send("br\r")
        .sees("broken.rle: line 2")
        .sees("pop 7");
    play.send(F4).send(CTRL_U).send("broken.rle\r").sees("Replace broken.rle?").send("\r");
    play.send(F3).send("evil.rle\r").sees("pop 4");
    for (columns, rows) in [(3, 2), (20, 6), (200, 60)] {
        play.send(F1).resize(columns, rows).send(ESC);
    }
    play.send(F1).sees("Diag line farm").send(ESC).send(ESC);
    assert_eq!(play.end().0, 0);
    assert_eq!(folder.read("broken.rle"), "x = 1, y = 1\n3");
}

#[cfg(feature = "sat")]
#[test]
fn play_finds_a_parent_when_the_history_has_run_out() {
    let folder = Folder::new();
    let mut play = start(&folder, "play @block");
    play.sees("pop 4").send(DELETE).sees("F12 looks for a parent");
    play.send("\x1b[24~").sees("This is a parent").sees("pop 3").send("\x7f").sees("gen 1  pop 4");
}

#[test]
fn a_signal_restores_the_terminal_and_saves_unsaved_work() {
    for signal in ["TERM", "INT", "HUP"] {
        let folder = Folder::new();
        let (code, text) =
            start(&folder, "play").sees("pop 0").send("g\r").sees("pop 5").signal(signal).end();
        assert!(code == 130 && text.contains("life.gen0.pat"), "{code} {text}");
        assert_eq!(folder.run("convert life.gen0.pat --json").json()["population"], "5");
    }
    assert_eq!(start(&Folder::new(), "watch").sees("Run 1").signal("TERM").end().0, 130);
}

#[test]
fn closing_the_terminal_saves_unsaved_work() {
    // Where hang-ups are ignored, the terminal goes without a signal.
    for prelude in ["", "trap '' HUP;"] {
        let folder = Folder::new();
        let run = |command| folder.shell(&format!("{prelude} exec life-cli {command} 2>errors"));
        assert_eq!(close_terminal(&run("play --board 20x10"), "g\r", "pop 5"), 130);
        assert_eq!(folder.run("convert life.gen0.pat --json").json()["population"], "5");
        assert_eq!(close_terminal(&run("watch"), "", "Run 1"), 130);
        assert!(!folder.read("errors").contains("panicked"));
        // With standard error on the terminal too.
        assert_eq!(
            close_terminal(&folder.shell(&format!("{prelude} exec life-cli watch")), "", "Run 1"),
            130
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_control_code_from_a_file_reaches_the_terminal() {
    let folder = Folder::new();
    folder.write("evil.rle", "#C \x1b[?1049h\n3o!");
    let script = "ln -s /proc/self/fd/1 out; ln -s $(tty) own
        life-cli step evil.rle -o out; life-cli step evil.rle -o own; life-cli step a $'\\e[?1049h'
        life-cli render @block --to png -o out";
    // The end checks that the alternate screen is not left on.
    let (_, text) = Session::start(&folder.shell(script), 80, 40).end();
    assert_eq!(text.matches("[?1049h").count(), 3, "{text}");
    assert!(text.contains("a terminal cannot show a PNG"), "{text}");
}

#[test]
fn play_and_watch_need_a_terminal() {
    Folder::new().run("play").fails(1, &["needs a terminal"]);
    Folder::new().run("watch").fails(1, &["needs a terminal"]);
}

#[test]
fn watch_keeps_its_records_across_a_restart() {
    let folder = Folder::new();
    let (code, text) = start(&folder, "watch --seed a --speed full --runs 5").end();
    let lifespan = |line: &str| line.split(' ').nth(4).unwrap().parse::<u64>().unwrap();
    let lifespans: Vec<_> = text.lines().map(lifespan).collect();
    assert_eq!((code, lifespans.len()), (0, 5));
    let [longest, shortest] = [lifespans.iter().max(), lifespans.iter().min()].map(Option::unwrap);
    for (file, lifespan) in [("life.max", longest), ("life.min", shortest)] {
        assert_eq!(
            folder.run(&format!("identify {file} --json")).json()["lifespan"],
            lifespan.to_string()
        );
    }

    let mut again = start(&folder, "watch life.max --speed 1");
    again.sees(&format!("longest {longest}  shortest {shortest}"));
    again.send(" ").sees("paused").resize(100, 30).send("n").sees("Run 2").send("q");
    assert_eq!(again.end().0, 0);
    assert!(start(&folder, "watch --rule B36/S23").end().1.contains("under B3/S23"));
}

#[test]
fn a_key_that_comes_with_a_resize_is_answered() {
    let folder = Folder::new();
    let mut session = start(&folder, "watch --seed a --speed 1");
    session.sees("Run 1");
    for round in 0..60 {
        session.resize(90 + round % 2, 24).send(" ");
        session.wait("the key", |text| text.contains("paused") == (round % 2 == 0));
    }
}

#[test]
fn watch_and_soup_leave_each_other_s_records() {
    let folder = Folder::new();
    folder.run("soup --seed a --count 2 --out soup").ok();
    let (code, text) = start(&folder, "watch --out soup").end();
    assert!(code == 1 && text.contains("soup search"), "{text}");
    assert_eq!(start(&folder, "watch --out own --speed full --runs 1").end().0, 0);
    folder.run("soup --seed a --count 2 --out own").fails(1, &["not from `soup`"]);
}

#[test]
fn show_asks_again_until_a_file_opens() {
    let folder = Folder::new();
    folder.write("empty.txt", "");
    folder.write("row.txt", "   \n***\n   \n");
    let mut show = start(&folder, "show missing.txt");
    show.sees("cannot read missing.txt")
        .sees("Name of the input file")
        .send("empty.txt\r")
        .sees("is empty");
    show.send("row.txt\r")
        .sees("Turn 1")
        .sees("|*|*|*|  | |*| |")
        .send("\r")
        .sees("Turn 2")
        .send("q\r");
    assert_eq!(show.end().0, 0);
}

#[test]
fn show_in_a_pipe() {
    let folder = Folder::new();
    folder.write("two.txt", "** \n*  \n");
    let expected = "
Turn 1
BEFORE   AFTER
+-+-+-+  +-+-+-+
|*|*| |  |*|*| |
+-+-+-+  +-+-+-+
|*| | |  |*|*| |
+-+-+-+  +-+-+-+
Row 2, column 2 is born: it has 3 neighbours
";
    assert_eq!(folder.run("show two.txt -n 1 --explain").ok().out, expected);
    assert_eq!(folder.pipe("two.txt\n\n\n", "show").ok().out.matches("BEFORE").count(), 3);
    folder.run("show missing.txt -n 1").fails(1, &["missing.txt"]);
    folder.run("show -n 1").fails(2, &["needs a file"]);
    assert_eq!(folder.run("show missing.txt").code, Some(1));
}
