//! Share links. Those in `tests/links` were made by released formats and must open for good.

use fastrand::Rng;
use wavestart::abi::item::ItemKind;
use wavestart::link::{Error, MAX_LENGTH, MAX_SOURCE, Side, State};
use wavestart::{File, Options, Workspace};

fn kept(text: &str) -> State {
    State::from_fragment(text.trim_end()).unwrap()
}

fn holding(bytes: Vec<u8>) -> State {
    let workspace = Workspace::new("k.ll", bytes, Options::default());
    State { main: Side { workspace, ..Side::default() }, ..State::default() }
}

#[test]
fn a_version_1_link_restores_every_part() {
    let file = |name: &str, text: &str| File::new(name, text);
    let options = Options {
        mtriple: Some("amdgcn-amd-amdhsa".into()),
        mcpu: Some("gfx90a".into()),
        mattr: Some("+xnack,-sramecc".into()),
        code_object_version: Some(5),
        infer_attributes: true,
        usage: Some("vgprs=96,sgprs=40".into()),
        usage_from: Some("k.s".into()),
        workgroup_size: Some(256),
        dynamic_lds: Some(1024),
        defsyms: vec!["A=1".into(), "B=2".into()],
    };
    let files = vec![
        file("c:k.ll", "; naïve ≥ 🌊\ndefine amdgpu_kernel void @k() { ret void }\n"),
        file("k.s", ".set k.num_vgpr, 4\n"),
    ];
    let other = Options { mcpu: Some("gfx1100".into()), ..Options::default() };
    let expected = State {
        main: Side {
            sample: None,
            workspace: Workspace { files, options },
            kernel: Some("wave 🌊".into()),
        },
        comparison: Some(Side {
            sample: None,
            workspace: Workspace::new("source", "; other\n", other),
            kernel: Some("k".into()),
        }),
        view: Some("arguments".into()),
        selection: Some(ItemKind::Field.item("USER_SGPR_COUNT")),
    };
    assert_eq!(kept(include_str!("links/v1-everything.link")), expected);
}

#[test]
fn a_sample_has_a_readable_link() {
    let link = include_str!("links/v1-sample.link");
    let state = kept(link);
    assert_eq!(state.main.sample.as_deref(), Some("first-kernel"));
    assert_eq!(state.selection, Some(ItemKind::Rule.item("syntax")));
    assert_eq!(state.to_fragment().unwrap(), link.trim_end());
}

fn text(rng: &mut Rng) -> String {
    let awkward = ["&", "=", "#", "%", "+", " ", ":", "\n", "\0", "&v=1", "%41", "b.", "🌊", "é"];
    let piece = |rng: &mut Rng| match rng.u8(..3) {
        0 => rng.choice(awkward).unwrap().to_string(),
        1 => rng.char(..).to_string(),
        _ => rng.alphanumeric().to_string(),
    };
    (0..rng.usize(..12)).map(|_| piece(rng)).collect()
}

fn maybe<T>(rng: &mut Rng, make: fn(&mut Rng) -> T) -> Option<T> {
    rng.bool().then(|| make(rng))
}

fn side(rng: &mut Rng) -> Side {
    let number = |rng: &mut Rng| rng.u32(..);
    let options = Options {
        mtriple: maybe(rng, text),
        mcpu: maybe(rng, text),
        mattr: maybe(rng, text),
        code_object_version: maybe(rng, number),
        infer_attributes: rng.bool(),
        usage: maybe(rng, text),
        usage_from: maybe(rng, text),
        workgroup_size: maybe(rng, number),
        dynamic_lds: maybe(rng, number),
        defsyms: (0..rng.usize(..3)).map(|_| text(rng)).collect(),
    };
    let file = |rng: &mut Rng| File::new(text(rng), text(rng).repeat(rng.usize(..9)));
    let files = (0..rng.usize(..3)).map(|_| file(rng)).collect();
    Side {
        sample: maybe(rng, text),
        workspace: Workspace { files, options },
        kernel: maybe(rng, text),
    }
}

fn state(seed: u64) -> State {
    let rng = &mut Rng::with_seed(seed);
    State {
        main: side(rng),
        comparison: maybe(rng, side),
        view: maybe(rng, text),
        selection: maybe(rng, |rng| ItemKind::Note.item(text(rng))),
    }
}

#[test]
fn any_state_survives_the_round_trip() {
    for seed in 0..500 {
        let state = state(seed);
        let fragment = state.to_fragment().unwrap();
        assert!(
            fragment
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.:,%&=".contains(&byte))
        );
        assert_eq!(State::from_fragment(&format!("#{fragment}")), Ok(state), "seed {seed}");
    }
}

#[test]
fn a_link_cut_anywhere_is_refused() {
    for seed in 0..20 {
        let fragment = state(seed).to_fragment().unwrap();
        for end in 0..fragment.len() {
            assert_eq!(State::from_fragment(&fragment[..end]), Err(Error::Cut), "seed {seed}");
        }
    }
}

#[test]
fn damage_to_the_source_never_gives_other_text() {
    let state = holding(b"define amdgpu_kernel void @k() { ret void }".to_vec());
    let fragment = state.to_fragment().unwrap();
    for at in "file=k.ll:".len()..fragment.len() - "&v=1".len() {
        let damaged = format!("{}A{}", &fragment[..at], &fragment[at + 1..]);
        match State::from_fragment(&damaged) {
            Ok(read) => assert_eq!(read, state),
            Err(error) => assert!(matches!(error, Error::Damaged(_)), "{error}"),
        }
    }
}

#[test]
fn limits_hold_both_ways() {
    let largest = holding(vec![b' '; MAX_SOURCE]);
    let fragment = largest.to_fragment().unwrap();
    assert!(State::from_fragment(&fragment) == Ok(largest));
    let file = fragment.strip_suffix("v=1").unwrap();
    assert_eq!(State::from_fragment(&format!("{file}b.{file}v=1")), Err(Error::TooLarge));
    assert_eq!(holding(vec![b' '; MAX_SOURCE + 1]).to_fragment(), Err(Error::TooLarge));

    let mut noise = vec![0; MAX_LENGTH];
    Rng::with_seed(1).fill(&mut noise);
    assert_eq!(holding(noise).to_fragment(), Err(Error::TooLong));
    assert_eq!(State::from_fragment(&"x".repeat(MAX_LENGTH + 1)), Err(Error::TooLong));
}

#[test]
fn a_later_version_is_named() {
    assert_eq!(State::from_fragment("sample=x&v=2"), Err(Error::Version("2".into())));
}
