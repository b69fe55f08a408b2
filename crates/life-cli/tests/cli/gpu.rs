//! `--engine gpu`, in a build with the feature and in one without. With it, an adapter is needed.

use crate::common::Folder;

#[cfg(not(feature = "gpu"))]
#[test]
fn the_error_names_the_missing_feature() {
    for line in ["step --random 9x9 --engine gpu", "bench --gpu"] {
        Folder::new().run(line).fails(1, &["no gpu engine", "--features gpu"]);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn it_gives_the_dense_engine_s_cells() {
    let (folder, line) =
        (Folder::new(), "step --random 130x70:torus --rule B36/S23 -n 33 --engine");
    let expected = folder.run(&format!("{line} dense")).ok().out;
    assert_eq!(folder.run(&format!("{line} gpu -o gpu.rle --json")).json()["engine"], "gpu");
    assert_eq!(folder.read("gpu.rle"), expected);
    assert_ne!(folder.run(&format!("{line} auto --json")).json()["engine"], "gpu");
}

#[cfg(feature = "gpu")]
#[test]
fn the_error_names_the_board_the_rule_or_the_missing_adapter() {
    let folder = Folder::new();
    folder.run("step @glider --engine gpu").fails(1, &["not infinite", "--engine auto"]);
    folder.run("step --random 9x9 --rule B3/S2-i34q --engine gpu").fails(1, &["not B3/S2-i34q"]);
    // The build has no OpenGL.
    let ran = folder
        .command("step --random 9x9 --engine gpu")
        .env("WGPU_BACKEND", "gl")
        .output()
        .unwrap();
    crate::common::Ran::from(ran).fails(1, &["no GPU adapter", "driver"]);
}
