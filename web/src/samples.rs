//! The samples, in the order of the tour. Links name them, so a sample's name never goes away.

pub struct Sample {
    pub group: &'static str,
    /// Under `web/samples`.
    pub file: &'static str,
    pub title: &'static str,
    /// The pairs of a link that shows what the sample is about.
    pub opens: &'static str,
    pub text: &'static str,
}

impl Sample {
    pub fn name(&self) -> &'static str {
        self.file.split('.').next().unwrap_or_default()
    }

    pub fn fragment(&self) -> String {
        let joint = if self.opens.is_empty() { "" } else { "&" };
        format!("sample={}&{}{joint}v=1", self.name(), self.opens)
    }
}

macro_rules! samples {
    ($($group:literal { $($file:literal $title:literal $opens:literal;)+ })+) => {
        pub static SAMPLES: &[Sample] =
            &[$($(Sample {
            group: $group,
            file: $file,
            title: $title,
            opens: $opens,
            text: include_str!(concat!("../samples/", $file)),
        }),+),+];
    };
}

samples! {
    "First steps" {
        "first-kernel.ll" "A first kernel" "";
        "inferred-attributes.ll" "Inputs that nothing reads" "compare=1&b.infer-attributes=1";
        "arguments.ll" "Where arguments lie" "view=arguments";
        "call-stack.ll" "The stack through calls" "view=memory";
        "occupancy.ll" "What limits occupancy" "view=occupancy";
        "dynamic-lds.ll" "LDS sized at launch" "view=occupancy";
    }
    "Five rules from LLVM's reviews" {
        "dynamic-stack.ll" "A dynamic stack: v5 and v4" "compare=1&b.code-object-version=4";
        "lds-size.ll" "LDS size: AMDHSA and Mesa" "compare=1&b.mtriple=amdgcn-mesa-mesa3d&select=field:GRANULATED_LDS_SIZE";
        "hidden-arguments.ll" "Hidden arguments: v5 and v4" "compare=1&b.code-object-version=4&select=argument:88";
        "sgpr-init-bug.ll" "The SGPR bug: Tonga and Fiji" "compare=1&b.mcpu=fiji";
        "pal-scratch.ll" "PAL scratch: compute and hull" "kernel=compute&compare=1&b.kernel=hull";
    }
    "Flat scratch by generation" {
        "flat-scratch-gfx8.ll" "gfx7 and gfx8: size and offset" "";
        "flat-scratch-gfx9.ll" "gfx9: an address" "";
        "flat-scratch-gfx10.ll" "gfx10: a hardware register" "";
        "flat-scratch-architected.ll" "gfx942 and gfx11: no set-up" "";
    }
    "Other targets" {
        "preload.ll" "Kernarg preload" "view=registers";
        "gfx12-ids.ll" "Workgroup ids on gfx12" "view=registers";
        "pixel-shader.ll" "A pixel shader" "";
        "r600.ll" "R600" "";
    }
    "From clang" {
        "clang-hip.ll" "HIP" "";
        "clang-opencl.ll" "OpenCL" "";
    }
    "Assembly" {
        "assembly.s" "A kernel written by hand" "";
        "bug-kernarg-pointer.s" "Find the bug: a fault" "";
        "bug-workgroup-id.s" "Find the bug: a port to gfx12" "";
    }
}
