//! `parent`.

use crate::common::Folder;

#[cfg(feature = "sat")]
#[test]
fn an_ancestor_steps_to_the_pattern_in_its_place() {
    let folder = Folder::new();
    folder.write("glider.cells", ".O\n..O\nOOO\n");
    for name in ["@glider", "glider.cells"] {
        let ancestor = folder.run(&format!("parent {name} -n 3")).ok().out;
        let again = folder.pipe(&ancestor, "step - -n 3").ok().out;
        assert!(again.contains("Pos=0,0") && again.ends_with("bo$2bo$3o!\n"), "{again}");
    }
}

#[cfg(feature = "sat")]
#[test]
fn every_verdict_is_a_success() {
    let folder = Folder::new();
    let found = folder.run("parent @block --smallest --count 3 --json -o p.rle").json();
    assert_eq!(
        (&found["verdict"], &found["depth"], &found["complete"]),
        (&"found".into(), &1.into(), &false.into())
    );
    assert_eq!(folder.names(), ["p-2.rle", "p-3.rle", "p.rle"]);
    assert_eq!(found["parents"][2], folder.read("p-3.rle"));
    for (arguments, verdict) in [
        ("@blinker --margin 0", "none-in-region"),
        ("@blinker --board 3x1", "garden-of-eden"),
        ("--random 40x40 -n 4 --timeout 1ms", "unknown"),
    ] {
        assert_eq!(folder.run(&format!("parent {arguments} --json")).json()["verdict"], verdict);
    }
    folder.run("parent @block --count 2 --to cells").fails(2, &["run together"]);
    folder.run("parent p.rle --dimacs -o p.rle").fails(2, &["would be lost"]);
    folder.run("parent --random 1000x1000").fails(1, &["too large", "1000x1000"]);
}

#[test]
fn dimacs_has_the_problem_and_names_its_cells() {
    let text = Folder::new().run("parent @blinker --margin 1 --dimacs").ok().out;
    let (comments, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('c'));
    assert_eq!(lines[0], format!("p cnf 15 {}", lines.len() - 1));
    let upright = |variable: i32| {
        comments.iter().any(|line| line.starts_with(&format!("c cell {variable} 1 ")))
    };
    let holds = |literal: i32| literal != 0 && upright(literal.abs()) == (literal > 0);
    assert!(
        lines[1..]
            .iter()
            .all(|clause| clause.split(' ').map(|word| word.parse().unwrap()).any(holds))
    );
}
