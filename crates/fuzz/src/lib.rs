//! Drives any bytes through the engine and every view of its results. Each function panics where
//! the engine does, or where a result breaks a promise that holds for all input.

use wavestart::abi::Span;
use wavestart::escape::is_active;
use wavestart::link::State;
use wavestart::terminal::{self, Look};
use wavestart::{File, Options, Spans, Workspace, compare, export};

/// Kernels past these add time and no new code paths.
const KERNELS_SHOWN: usize = 3;

pub fn ir(bytes: &[u8]) {
    // The last byte picks the options, so that seeds stay ordinary files.
    let choice = usize::from(bytes.last().map_or(0, |last| last.wrapping_sub(b'\n')));
    let pick =
        |names: &[&str], at: usize| names.get(at % (names.len() + 1)).map(|name| name.to_string());
    let options = Options {
        infer_attributes: choice & 1 == 1,
        mcpu: pick(
            &["gfx600", "gfx802", "gfx900", "gfx942", "gfx1100", "gfx1250"],
            (choice >> 1) + 6,
        ),
        mtriple: pick(&["amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d", "amdgcn--"], (choice >> 4) + 3),
        usage: (choice >> 7 == 1).then(|| "vgprs=96,sgprs=40".into()),
        ..Options::default()
    };
    workspace(&Workspace::new("fuzz.ll", bytes, options));
}

/// The text is also a file that it can include, and the usage of a small module.
pub fn assembly(bytes: &[u8]) {
    let mut including = Workspace::new("fuzz.s", bytes, Options::default());
    including.files.push(File::new("self.s", bytes));
    workspace(&including);

    including.files[0].bytes = b"define amdgpu_kernel void @k() { ret void }".to_vec().into();
    including.options.usage_from = Some("self.s".into());
    workspace(&including);
}

pub fn bundle(bytes: &[u8]) {
    let binary = Workspace::new("fuzz.hsaco", bytes, Options::default());
    if binary.files[0].is_binary() {
        workspace(&binary);
    }
}

pub fn link(bytes: &[u8]) {
    let Ok(state) = State::from_fragment(&String::from_utf8_lossy(bytes)) else { return };
    if let Ok(fragment) = state.to_fragment() {
        assert_eq!(State::from_fragment(&fragment).as_ref(), Ok(&state));
    }
    workspace(&state.main.workspace);
}

pub fn workspace(workspace: &Workspace) {
    let analysis = workspace.analyze();
    let texts: Vec<_> =
        workspace.files.iter().take_while(|file| !file.is_binary()).map(File::text).collect();
    let mut is_in_text = |span: &mut Span| {
        let text = texts.get(span.file as usize);
        let part = text.and_then(|text| text.get(span.start as usize..span.end as usize));
        assert!(part.is_some(), "{span:?} is not in the text");
    };
    let is_harmless = |text: String| {
        assert!(!text.contains(|it| it != '\n' && it != '\t' && is_active(it)), "{text:?}")
    };

    let mut summary = analysis.summary();
    summary.each_span(&mut is_in_text);
    is_harmless(terminal::diagnostics(&summary.diagnostics, &texts, Look::PLAIN));
    is_harmless(terminal::list(&summary.rows, Look::PLAIN));

    let mut kernels: Vec<_> = (0..KERNELS_SHOWN).filter_map(|row| analysis.kernel(row)).collect();
    kernels.each_span(&mut is_in_text);
    for kernel in &kernels {
        is_harmless(terminal::kernel(kernel, Look { all: true, ..Look::PLAIN }));
        is_harmless(export::markdown(kernel, &[], None));
        is_harmless(export::stated(kernel));
    }
    is_harmless(export::c_header(&kernels));
    is_harmless(export::skeleton(&kernels).unwrap_or_default());
    if let [first, .., last] = &kernels[..] {
        let diff = compare::files(std::slice::from_ref(first), std::slice::from_ref(last));
        is_harmless(terminal::diff(&diff, Look::PLAIN));
    }
}
