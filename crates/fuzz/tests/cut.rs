//! Half-typed text: every sample, cut at every byte.

use std::path::Path;

use wavestart::{Options, Workspace};

#[test]
fn every_sample_can_be_cut_at_every_byte() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/samples");
    let mut paths: Vec<_> =
        samples.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "ll" || it == "s"));
    assert!(!paths.is_empty());
    std::thread::scope(|scope| {
        for path in &paths {
            let named = std::thread::Builder::new().name(path.display().to_string());
            named.spawn_scoped(scope, move || cut(&std::fs::read(path).unwrap())).unwrap();
        }
    });
}

fn cut(bytes: &[u8]) {
    for end in 0..=bytes.len() {
        let workspace = Workspace::new("cut", &bytes[..end], Options::default());
        let report = workspace.analyze().report();
        let says_something = !report.kernels.is_empty() || !report.diagnostics.is_empty();
        assert!(says_something, "nothing is said of the first {end} bytes");
        // The views are slower, and see the same report for most cuts within a line.
        if end % 16 == 0 {
            wavestart_fuzz::workspace(&workspace);
        }
    }
}
