//! `render`, with its pictures read back.

use std::fs::File;
use std::io::BufReader;

use crate::common::Folder;

/// Rows of palette indices: 0 is dead, 254 alive and 255 a line.
type Picture = Vec<Vec<u8>>;

fn png(arguments: &str) -> Picture {
    let folder = Folder::new();
    folder.run(&format!("render {arguments} -o out.png")).ok();
    let mut reader = png::Decoder::new(BufReader::new(File::open(folder.path("out.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width;
    pixels.chunks(width as usize).map(Vec::from).collect()
}

fn gif(arguments: &str) -> Vec<Picture> {
    let folder = Folder::new();
    folder.run(&format!("render {arguments} -o out.gif")).ok();
    let decoder = gif::Decoder::new(File::open(folder.path("out.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder
        .into_iter()
        .map(Result::unwrap)
        .map(|frame| frame.buffer.chunks(frame.width.into()).map(Vec::from).collect())
        .collect()
}

#[test]
fn cells_lie_in_their_window() {
    let picture = png("@glider -n 4 --window 1,1,4x3 --cell-size 1");
    assert_eq!(picture, [[0, 254, 0, 0], [0, 0, 254, 0], [254, 254, 254, 0]]);
    let ruled = png("@glider --window=0,0,2x1 --cell-size 3 --grid");
    assert_eq!((ruled.len(), &ruled[1][..]), (4, &[255, 0, 0, 255, 254, 254, 255][..]));
}

#[test]
fn a_loop_has_no_seam() {
    for (name, period) in [("@pulsar", 3), ("@glider", 4), ("@lwss", 4)] {
        let frames = gif(&format!("{name} --grid"));
        assert_eq!(frames.len(), period);
        // What follows the last frame is the first of the next loop.
        assert_eq!(gif(&format!("{name} --grid -n {period}")), frames);
        let cells = |frame: &Picture| {
            frame.concat().iter().filter(|&&pixel| pixel == 254).count() / (15 * 15)
        };
        let population = |turn| {
            Folder::new().run(&format!("step {name} -n {turn} --json")).json()["population"].clone()
        };
        frames
            .iter()
            .enumerate()
            .for_each(|(turn, frame)| assert_eq!(population(turn), cells(frame).to_string()));
    }
    assert_eq!(gif("@pentadecathlon --every 6").len(), 5);
    assert_eq!(gif("@acorn -n 10..30 --every 5").len(), 5);
}

#[test]
fn a_gun_loops_while_its_gliders_leave_the_frame() {
    let frames = gif("@gosper-gun --cell-size 1");
    assert_eq!(frames.len(), 30);
    let ran = Folder::new().run("render @gosper-gun --cell-size 1 -o gun.gif").ok();
    let window = ran.err.split("window ").nth(1).unwrap().split_whitespace().next().unwrap();
    // The real run holds the loop twice in a row.
    let run = gif(&format!("@gosper-gun -n 0..200 --window={window} --cell-size 1"));
    assert!(run.windows(60).any(|part| part[..30] == frames && part[30..] == frames));
    assert!(frames.iter().any(|frame| frame[frame.len() - 1].contains(&254)));
}

#[test]
fn escaped_spaceships_are_left_out_and_named() {
    let cells = |picture: Picture| picture.concat().iter().filter(|&&pixel| pixel == 254).count();
    let ash = png("@acorn -n 5206 --cell-size 1");
    assert!(ash.len() < 250 && cells(ash) == 633 - 13 * 5);
    assert_eq!(cells(png("@acorn -n 5206 --cell-size 1 --whole")), 633);
    let told = Folder::new().run("render @acorn -n 5206 -o ash.png").ok().err;
    assert!(told.contains("13 ") && told.contains("--whole"), "{told}");
    // Where there are only spaceships, they are the picture.
    assert_eq!(cells(png("bo$2bo$3o300$bo$2bo$3o! --cell-size 1")), 10);
}

#[test]
fn a_huge_pattern_is_scaled_down() {
    let picture = png("@gosper-gun -n 1e30 --max-size 100");
    assert!((64..=100).contains(&picture.len()));
    for (y, row) in picture.iter().enumerate() {
        assert!(
            row.iter()
                .enumerate()
                .all(|(x, &pixel)| (pixel > 0 || x != y) && (pixel == 0 || x.abs_diff(y) <= 1))
        );
    }
}

#[test]
fn text_from_a_file_stays_text() {
    let file = "#N </title><script>alert(1)</script>\x1b[2J&\n#C ]]> \x07\n3o!";
    for flags in ["--alive red", "--plot"] {
        let ran = Folder::new().pipe(file, &format!("render - -o - --to svg {flags}")).ok();
        assert!(
            ran.out.contains("<title>&lt;/title&gt;&lt;script&gt;") && ran.out.contains("&amp;")
        );
        assert!(!ran.out.contains("<script") && !(ran.out + &ran.err).contains(['\x1b', '\x07']));
    }
}

#[test]
fn a_plot_runs_until_the_pattern_has_settled() {
    let svg = Folder::new()
        .run("render @r-pentomino --plot -o - --to svg --dead white --alive navy")
        .ok()
        .out;
    assert!(
        [">1000<", ">300<", "<polyline", "#000080", "#ffffff"]
            .iter()
            .all(|part| svg.contains(part)),
        "{svg}"
    );
    assert!(png("@diehard --plot").concat().contains(&254));
}

#[test]
fn what_cannot_be_drawn_leaves_the_file() {
    let folder = Folder::new();
    folder.write("old.png", "precious");
    folder.run("render @acorn -n 1e6 --whole --cell-size 4 -o old.png").fails(1, &["--window"]);
    folder.run("render @acorn -n 0..1e6 -o old.png").fails(1, &["--every"]);
    folder.run("render @acorn -o old.jpg").fails(2, &["--to"]);
    assert_eq!((folder.names().len(), folder.read("old.png")), (1, "precious".into()));
}
