//! Runs the manual's `console` examples from the repository's root. `...` stands for any lines, and
//! `[..]` for any text in a line.

#[test]
fn the_examples_print_what_the_manual_says() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let command = std::path::Path::new(env!("CARGO_BIN_EXE_wavestart"));
    trycmd::TestCases::new().register_bin("wavestart", command).case("*.md").case("docs/*.md");
}
