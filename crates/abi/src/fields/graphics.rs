//! The registers that only graphics drivers program, R600's among them.

use super::Register::{self, *};
use super::{Field, rules::*};
use crate::target::{Generation, Target};
use crate::{Operand, text};

const R600_RESOURCES: &[Register] =
    &[R600Pixel, R600Vertex, EvergreenPixel, EvergreenVertex, EvergreenGeometry, EvergreenLocal];

fields! {
    EXTRA_LDS_SIZE = Field::new(&[(&[PixelRsrc2], 8)], 8, &LDS_SIZE)
        .works_out(|target, granules| text!("The shader gets {} bytes of LDS beyond its inputs.", granules * target.pixel_lds_granule()));
    WAVES = Field::new(&[(&[ComputeRing, GraphicsRing], 0)], 12, &SCRATCH_RING)
        .says(&["The driver decides how many waves its scratch buffer serves."]);
    WAVESIZE = Field::new(&[(&[ComputeRing, GraphicsRing], 12)], 13, &SCRATCH_RING)
        .width_on(|target, _| target.scratch_size_bits())
        .usually(None)
        .works_out(|target, granules| text!("Each wave gets {} of {} bytes.", Operand::count(granules, "granule"), target.scratch_granule()));

    NUM_GPRS = Field::new(&[(R600_RESOURCES, 0)], 8, &R600_RESOURCE_COUNTS)
        .usually(None)
        .works_out(|_, count| text!("Each work-item gets {} of four channels.", Operand::count(count, "register")));
    STACK_SIZE = Field::new(&[(R600_RESOURCES, 8)], 8, &R600_RESOURCE_COUNTS)
        .usually(None)
        .says(&["This is the depth of the stack for branches and loops."]);
    KILL_ENABLE = Field::new(&[(&[ShaderControl], 6)], 1, &R600_RESOURCE_COUNTS)
        .says(&["The shader discards no pixel.", "The shader may discard pixels."]);
    SIZE = Field::new(&[(&[LdsAlloc], 0)], 14, &LDS_SIZE)
        .usually(None)
        .works_out(|_, dwords| text!("{} make {} bytes.", Operand::count(dwords, "dword"), 4 * dwords));
}

impl Target {
    /// The bytes in one unit of `EXTRA_LDS_SIZE`.
    pub fn pixel_lds_granule(&self) -> u64 {
        self.lds_granule() << u32::from(self.since(Generation::Gfx11))
    }
}

/// A value that the hardware can hand a pixel shader in VGPRs.
pub struct PixelInput {
    pub name: &'static str,
    /// Whether the hardware works it out.
    pub enable: Field,
    /// Whether VGPRs are set aside for it.
    pub address: Field,
}

macro_rules! pixel_inputs {
    ($($bit:literal $name:literal)+) => {
        /// In the order of their bits, which is that of a shader's VGPR arguments.
        pub static PIXEL_INPUTS: [PixelInput; 16] = [$(PixelInput {
            name: $name,
            enable: Field::new(&[(&[PixelInputEnable], $bit)], 1, &PIXEL_SHADER_INPUTS)
                .or_named(concat!($name, "_ENA"))
                .says(&["The hardware does not work out this input.", "The hardware works out this input."]),
            address: Field::new(&[(&[PixelInputAddress], $bit)], 1, &PIXEL_SHADER_INPUTS)
                .or_named(concat!($name, "_ADDR"))
                .says(&["This input takes no VGPRs.", "VGPRs are set aside for this input."]),
        }),+];
    };
}

pixel_inputs! {
    0 "PERSP_SAMPLE" 1 "PERSP_CENTER" 2 "PERSP_CENTROID" 3 "PERSP_PULL_MODEL"
    4 "LINEAR_SAMPLE" 5 "LINEAR_CENTER" 6 "LINEAR_CENTROID" 7 "LINE_STIPPLE_TEX"
    8 "POS_X_FLOAT" 9 "POS_Y_FLOAT" 10 "POS_Z_FLOAT" 11 "POS_W_FLOAT"
    12 "FRONT_FACE" 13 "ANCILLARY" 14 "SAMPLE_COVERAGE" 15 "POS_FIXED_PT"
}
