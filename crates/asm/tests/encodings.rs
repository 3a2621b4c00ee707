//! An instruction does the same whether it is written as text or as the words that LLVM makes of it.

use wavestart_abi::check::code::{Action, Bytes, Flow};
use wavestart_abi::target::Chooser;
use wavestart_asm::Source;

fn effects(processor: &str, line: &str) -> (Bytes, Flow, Action, Vec<String>) {
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\nk: {line}\n.rodata\n.amdhsa_kernel k\n.end_amdhsa_kernel"
    );
    let assembly =
        wavestart_asm::read(&[Source { name: "k.s", text: &text }], &Chooser::default(), &[]);
    let code = &assembly.kernels[0].body.as_ref().unwrap().code;
    let [instruction] = &code.instructions[..] else { panic!("{line} is not one instruction") };
    let mut accesses: Vec<_> = code
        .accesses
        .iter()
        .map(|access| format!("{} {:?}", access.registers.spelt(), access.role))
        .collect();
    accesses.sort();
    (instruction.size, instruction.flow, instruction.action, accesses)
}

#[test]
fn words_and_text_agree() {
    for case in include_str!("encodings.txt").lines().skip(1) {
        let [processor, words, text] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let (written, encoded) =
            (effects(processor, text), effects(processor, &format!(".long {words}")));
        let bytes = 4 * words.split(',').count() as u32;
        assert!(written.0.allows(bytes) && written.2 != Action::Unknown, "{case}: {written:?}");
        assert_eq!(encoded.0, Bytes::exactly(bytes), "{case}");
        if processor.starts_with("gfx9") {
            // GFX9 has one wave size, so its words need not show it.
            let action = if written.2 == Action::Lanes(64) { Action::Other } else { written.2 };
            assert_eq!((encoded.1, encoded.2, encoded.3), (written.1, action, written.3), "{case}");
        }
    }
}
