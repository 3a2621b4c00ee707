use yew::prelude::*;

use crate::page::views::text::prose;

/// Each topic's heading, its prose, and what to type.
const TOPICS: &[(&str, &str, &str)] = &[
    (
        "IR from HIP",
        "Paste the `.ll` file, or drop it on the page.",
        "hipcc -O2 --offload-arch=gfx942 --offload-device-only -S -emit-llvm kernel.hip -o kernel.ll",
    ),
    (
        "IR from OpenCL",
        "Add `-nogpulib` if ROCm's device libraries are not installed.",
        "clang -O2 -target amdgcn-amd-amdhsa -mcpu=gfx942 -S -emit-llvm kernel.cl -o kernel.ll",
    ),
    (
        "IR from Triton",
        "A launch returns the compiled kernel. Enter `compiled.metadata.shared` as its dynamic LDS.",
        "compiled = my_kernel[grid](...)\nopen(\"kernel.ll\", \"w\").write(compiled.asm[\"llir\"])",
    ),
    (
        "What ≥, ≤ and ≈ mean",
        "A plain value is the one that LLVM 22 gives. Register counts and spills come from a code \
         generator, which Wavestart is not, so what follows from them is a lower bound (≥), an upper \
         bound (≤) or the likeliest value (≈). To settle them, type them in beside the figures, or \
         drop the compiler's `.s` file beside the IR.",
        "",
    ),
    (
        "Assembly and binaries",
        "Assembly is checked against its own descriptor and metadata; drop its includes with it. A \
         code object, library or executable opens as a table of kernels. Drop two files to compare \
         them. Nothing that you type or drop leaves this browser.",
        "",
    ),
    (
        "Register values",
        "Type words as a debugger or a disassembler shows them. Give one twice to find \
         the fields in which two values differ.",
        "COMPUTE_PGM_RSRC2=0x891\nCOMPUTE_PGM_RSRC2=0x091",
    ),
    (
        "Keys",
        "Tab moves on, even in the editor. Up and Down walk a pane's values, and Escape clears the \
         selection. In the editor, Ctrl+Space completes, Ctrl+F searches and F8 goes to the next problem.",
        "",
    ),
];

pub fn help() -> Html {
    let topic = |(title, text, typed): &(&'static str, &str, &'static str)| {
        html!(
            <>
                <h3>{ *title }</h3>
                <p>{ prose(text) }</p>
                if !typed.is_empty() { <pre>{ *typed }</pre> }
            </>
        )
    };
    TOPICS.iter().map(topic).collect()
}
