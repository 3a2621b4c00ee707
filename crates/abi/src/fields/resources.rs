//! The resource registers: `RSRC1`, `RSRC2` and `RSRC3`.

use super::Register::{self, *};
use super::{Field, Place, only, rules::*};
use crate::target::{Generation, Target};
use crate::{Operand, entry, text};

const ANY_RSRC1: &[Register] =
    &[Rsrc1, PixelRsrc1, VertexRsrc1, GeometryRsrc1, ExportRsrc1, HullRsrc1, LocalRsrc1];
const ANY_RSRC2: &[Register] =
    &[Rsrc2, PixelRsrc2, VertexRsrc2, GeometryRsrc2, ExportRsrc2, HullRsrc2, LocalRsrc2];

const ROUNDING: &[&str] = &[
    "Results round to the nearest even value.",
    "Results round toward positive infinity.",
    "Results round toward negative infinity.",
    "Results round toward zero.",
];
const DENORMALS: &[&str] = &[
    "Denormal operands and results are flushed to zero.",
    "Denormal results are flushed to zero; operands are kept.",
    "Denormal operands are flushed to zero; results are kept.",
    "Denormals are kept.",
];

/// A field that the code object leaves 0.
const fn launcher(
    places: &'static [Place],
    width: u32,
    sentence: &'static [&'static str],
) -> Field {
    Field::new(places, width, &LAUNCHER_FIELDS).says(sentence)
}

const fn exception(places: &'static [Place], directive: &'static [&'static str]) -> Field {
    let sentences = &["This exception does not trap.", "This exception traps."];
    Field::new(places, 1, &EXCEPTIONS).set_by(directive).says(sentences)
}

fn since_gfx10(target: &Target, width: u32) -> u32 {
    only(target.since(Generation::Gfx10), width)
}

fn with_clusters(target: &Target, width: u32) -> u32 {
    only(target.has_clusters(), width)
}

fn on_gfx11(target: &Target, width: u32) -> u32 {
    only(target.processor.generation == Generation::Gfx11, width)
}

fields! {
    GRANULATED_WORKITEM_VGPR_COUNT = Field::new(&[(ANY_RSRC1, 0)], 6, &VGPR_BLOCKS)
        .usually(None)
        .works_out(|target, value| {
            let granule = target.vgpr_encoding_granule();
            text!("The field counts blocks of {} less one, so {} declares {} VGPRs.", granule, value, (value + 1) * granule)
        });
    GRANULATED_WAVEFRONT_SGPR_COUNT = Field::new(&[(ANY_RSRC1, 6)], 4, &SGPR_BLOCKS)
        .usually(None)
        .works_out(|target, value| match target.allocates_sgprs() {
            true => text!("The field counts blocks of 8 less one, so {} declares {} SGPRs.", value, (value + 1) * 8),
            false => text!("{} gives every wave all of its SGPRs and does not read this field.", target.processor.name),
        });
    PRIORITY = launcher(&[(ANY_RSRC1, 10)], 2, &["The command processor sets the wave's priority."]);
    FLOAT_ROUND_MODE_32 = Field::new(&[(ANY_RSRC1, 12)], 2, &ROUND_MODE)
        .set_by(&[".amdhsa_float_round_mode_32"])
        .says(ROUNDING);
    FLOAT_ROUND_MODE_16_64 = Field::new(&[(ANY_RSRC1, 14)], 2, &ROUND_MODE)
        .set_by(&[".amdhsa_float_round_mode_16_64"])
        .says(ROUNDING);
    FLOAT_DENORM_MODE_32 = Field::new(&[(ANY_RSRC1, 16)], 2, &DENORMAL_MODE)
        .set_by(&[".amdhsa_float_denorm_mode_32"])
        .usually(Some(3))
        .says(DENORMALS);
    FLOAT_DENORM_MODE_16_64 = Field::new(&[(ANY_RSRC1, 18)], 2, &DENORMAL_MODE)
        .set_by(&[".amdhsa_float_denorm_mode_16_64"])
        .usually(Some(3))
        .says(DENORMALS);
    PRIV = launcher(&[(ANY_RSRC1, 20)], 1, &["The command processor decides whether the wave starts privileged."]);
    ENABLE_DX10_CLAMP = Field::new(&[(ANY_RSRC1, 21)], 1, &NAN_MODES)
        .width_on(|target, width| only(target.has_ieee_mode(), width))
        .set_by(&[".amdhsa_dx10_clamp"])
        .usually(Some(1))
        .says(&["Clamping lets a NaN through.", "Clamping turns a NaN into 0."]);
    WG_RR_EN = Field::new(&[(ANY_RSRC1, 21)], 1, &SCHEDULING)
        .width_on(|target, width| only(!target.has_ieee_mode(), width))
        .set_by(&[".amdhsa_round_robin_scheduling"])
        .says(&["The oldest wave on a SIMD runs first.", "The waves on a SIMD take turns."]);
    DEBUG_MODE = launcher(&[(ANY_RSRC1, 22)], 1, &["The command processor decides whether the wave is single-stepped."]);
    ENABLE_IEEE_MODE = Field::new(&[(ANY_RSRC1, 23)], 1, &NAN_MODES)
        .width_on(|target, width| only(target.has_ieee_mode(), width))
        .set_by(&[".amdhsa_ieee_mode"])
        .usually(Some(1))
        .says(&["Signalling NaNs are not quieted.", "Signalling NaNs are quieted as IEEE 754 asks."]);
    DISABLE_PERF = launcher(&[(ANY_RSRC1, 23)], 1, &["A code object leaves performance counting alone."])
        .width_on(|target, width| only(!target.has_ieee_mode(), width));
    BULKY = launcher(&[(&[Rsrc1], 24)], 1, &["The command processor decides whether a workgroup has its CU to itself."]);
    CDBG_USER = launcher(&[(&[Rsrc1], 25)], 1, &["The command processor sets this flag for a debugger."]);
    FP16_OVFL = Field::new(&[(&[Rsrc1], 26)], 1, &ROUND_MODE)
        .width_on(|target, width| only(target.since(Generation::Gfx9), width))
        .set_by(&[".amdhsa_fp16_overflow"])
        .says(&["A half-precision overflow gives infinity.", "A half-precision overflow gives the largest finite value."]);
    FLAT_SCRATCH_IS_NV = Field::new(&[(&[Rsrc1], 27)], 1, &EXTRA_MODES)
        .width_on(with_clusters)
        .says(&["Each flat instruction says whether its scratch access is non-volatile.", "Every flat access to scratch is non-volatile."]);
    WGP_MODE = Field::new(&[(&[Rsrc1], 29), (&[GeometryRsrc1], 27), (&[HullRsrc1], 26)], 1, &WORKGROUP_PLACEMENT)
        .width_on(since_gfx10)
        .set_by(&[".amdhsa_workgroup_processor_mode"])
        .usually(Some(1))
        .says(&["A workgroup stays on one CU.", "A workgroup may spread over both CUs of a workgroup processor."]);
    MEM_ORDERED = Field::new(&[(&[Rsrc1], 30), (&[PixelRsrc1, GeometryRsrc1], 25), (&[VertexRsrc1], 27), (&[HullRsrc1], 24)], 1, &SCHEDULING)
        .width_on(since_gfx10)
        .set_by(&[".amdhsa_memory_ordered"])
        .usually(Some(1))
        .says(&["Loads and samples may be counted as done out of order.", "Loads and samples are counted as done in order."]);
    FWD_PROGRESS = Field::new(&[(&[Rsrc1], 31)], 1, &SCHEDULING)
        .width_on(since_gfx10)
        .set_by(&[".amdhsa_forward_progress"])
        .usually(Some(1))
        .says(&["A young wave can be starved by older ones.", "Every wave is sure to make progress."]);

    ENABLE_PRIVATE_SEGMENT = Field::new(&[(ANY_RSRC2, 0)], 1, &SCRATCH_SEGMENT)
        .set_by(&[".amdhsa_system_sgpr_private_segment_wavefront_offset", ".amdhsa_enable_private_segment"])
        .works_out(|target, on| match (on, target.has_architected_flat_scratch()) {
            (0, _) => text!("The wave gets no scratch."),
            (_, true) => text!("The wave gets scratch, and the hardware points `flat_scratch` at it."),
            (_, false) => text!("The wave gets scratch, and its offset in a system SGPR."),
        });
    USER_SGPR_COUNT = Field::new(&[(ANY_RSRC2, 1)], 5, &entry::USER_SGPRS)
        .width_on(|target, width| width + u32::from(target.has_clusters()))
        .set_by(&[".amdhsa_user_sgpr_count"])
        .usually(None)
        .works_out(|_, count| text!("Any system SGPRs start at `s{}`.", count));
    ENABLE_TRAP_HANDLER = Field::new(&[(ANY_RSRC2, 6)], 1, &TRAP_HANDLER)
        .width_on(|target, width| only(!target.has_dynamic_vgprs(), width))
        .says(&["The code object claims no trap handler.", "A trap handler is present."]);
    ENABLE_DYNAMIC_VGPR = Field::new(&[(&[Rsrc2], 6)], 1, &DYNAMIC_VGPRS)
        .width_on(|target, width| only(target.has_dynamic_vgprs() && !target.has_clusters(), width))
        .says(DYNAMIC);
    ENABLE_SGPR_WORKGROUP_ID_X = Field::new(&[(&[Rsrc2], 7)], 1, &entry::WORKGROUP_IDS)
        .set_by(&[".amdhsa_system_sgpr_workgroup_id_x"])
        .says(&["The workgroup's X id is not passed.", "The workgroup's X id is passed."]);
    ENABLE_SGPR_WORKGROUP_ID_Y = Field::new(&[(&[Rsrc2], 8)], 1, &entry::WORKGROUP_IDS)
        .set_by(&[".amdhsa_system_sgpr_workgroup_id_y"])
        .says(&["The workgroup's Y id is not passed.", "The workgroup's Y id is passed."]);
    ENABLE_SGPR_WORKGROUP_ID_Z = Field::new(&[(&[Rsrc2], 9)], 1, &entry::WORKGROUP_IDS)
        .set_by(&[".amdhsa_system_sgpr_workgroup_id_z"])
        .says(&["The workgroup's Z id is not passed.", "The workgroup's Z id is passed."]);
    ENABLE_SGPR_WORKGROUP_INFO = Field::new(&[(&[Rsrc2], 10)], 1, &entry::WORKGROUP_INFO)
        .set_by(&[".amdhsa_system_sgpr_workgroup_info"])
        .says(&["No SGPR describes the wave's place in its workgroup.", "One system SGPR describes the wave's place in its workgroup."]);
    ENABLE_VGPR_WORKITEM_ID = Field::new(&[(&[Rsrc2], 11)], 2, &entry::WORKITEM_IDS)
        .set_by(&[".amdhsa_system_vgpr_workitem_id"])
        .usually(None)
        .says(&["Each work-item gets its X id.", "Each work-item gets its X and Y ids.", "Each work-item gets its X, Y and Z ids.", "3 has no defined meaning."]);
    ENABLE_EXCEPTION_ADDRESS_WATCH = launcher(&[(&[Rsrc2], 13)], 1, &["The command processor turns on address watches for a debugger."]);
    ENABLE_EXCEPTION_MEMORY = launcher(&[(&[Rsrc2], 14)], 1, &["The command processor turns on memory-violation traps for the runtime."]);
    GRANULATED_LDS_SIZE = Field::new(&[(&[Rsrc2], 15)], 9, &LDS_SIZE)
        .usually(None)
        .works_out(|target, granules| match (target.is_hsa(), granules) {
            (true, 0) => text!("The command processor fills this field at dispatch."),
            _ => text!("{} of {} bytes make {} bytes.", Operand::count(granules, "granule"), target.lds_granule(), granules * target.lds_granule()),
        });
    ENABLE_EXCEPTION_IEEE_754_FP_INVALID_OPERATION = exception(&[(&[Rsrc2], 24)], &[".amdhsa_exception_fp_ieee_invalid_op"]);
    ENABLE_EXCEPTION_FP_DENORMAL_SOURCE = exception(&[(&[Rsrc2], 25)], &[".amdhsa_exception_fp_denorm_src"]);
    ENABLE_EXCEPTION_IEEE_754_FP_DIVISION_BY_ZERO = exception(&[(&[Rsrc2], 26)], &[".amdhsa_exception_fp_ieee_div_zero"]);
    ENABLE_EXCEPTION_IEEE_754_FP_OVERFLOW = exception(&[(&[Rsrc2], 27)], &[".amdhsa_exception_fp_ieee_overflow"]);
    ENABLE_EXCEPTION_IEEE_754_FP_UNDERFLOW = exception(&[(&[Rsrc2], 28)], &[".amdhsa_exception_fp_ieee_underflow"]);
    ENABLE_EXCEPTION_IEEE_754_FP_INEXACT = exception(&[(&[Rsrc2], 29)], &[".amdhsa_exception_fp_ieee_inexact"]);
    ENABLE_EXCEPTION_INT_DIVIDE_BY_ZERO = exception(&[(&[Rsrc2], 30)], &[".amdhsa_exception_int_div_zero"]);

    ACCUM_OFFSET = Field::new(&[(&[Rsrc3], 0)], 6, &AGPR_OFFSET)
        .width_on(|target, width| only(target.has_unified_vgprs(), width))
        .usually(None)
        .works_out(|_, value| text!("The field counts fours less one, so `a0` is register {} of the shared file.", (value + 1) * 4));
    TG_SPLIT = Field::new(&[(&[Rsrc3], 16)], 1, &WORKGROUP_PLACEMENT)
        .width_on(|target, width| only(target.has_unified_vgprs(), width))
        .set_by(&[".amdhsa_tg_split"])
        .says(&["A workgroup's waves share one CU.", "A workgroup's waves may run on different CUs."]);
    SHARED_VGPR_COUNT = Field::new(&[(&[Rsrc3], 0)], 4, &EXTRA_MODES)
        .width_on(|target, width| only(target.has_wave32() && !target.has_dynamic_vgprs(), width))
        .set_by(&[".amdhsa_shared_vgpr_count"])
        .works_out(|_, blocks| text!("The two halves of a wave64 share {} extra VGPRs.", 8 * blocks));
    INST_PREF_SIZE = Field::new(&[(&[Rsrc3], 4)], 8, &PREFETCH)
        .width_on(|target, width| if target.since(Generation::Gfx12) { width } else { on_gfx11(target, 6) })
        .set_by(&[".amdhsa_inst_pref_size"])
        .usually(None)
        .works_out(|_, lines| text!("{} bytes of code are fetched before the wave starts.", Target::PREFETCH_LINE * lines));
    TRAP_ON_START = launcher(&[(&[Rsrc3], 10)], 1, &["The command processor decides whether the wave traps as it starts."])
        .width_on(on_gfx11);
    TRAP_ON_END = launcher(&[(&[Rsrc3], 11)], 1, &["The command processor decides whether the wave traps as it ends."])
        .width_on(on_gfx11);
    GLG_EN = Field::new(&[(&[Rsrc3], 13)], 1, &EXTRA_MODES)
        .width_on(|target, width| only(target.since(Generation::Gfx12), width))
        .says(&["The dispatch asks for no group launch guarantee.", "The dispatch asks for a group launch guarantee."]);
    NAMED_BAR_CNT = Field::new(&[(&[Rsrc3], 14)], 3, &NAMED_BARRIERS)
        .width_on(with_clusters)
        .set_by(&[".amdhsa_named_barrier_count"])
        .works_out(|_, blocks| text!("Each workgroup gets {} named barriers.", 4 * blocks));
    ENABLE_DYNAMIC_VGPR_IN_RSRC3 = Field::new(&[(&[Rsrc3], 17)], 1, &DYNAMIC_VGPRS)
        .or_named("ENABLE_DYNAMIC_VGPR")
        .width_on(with_clusters)
        .says(DYNAMIC);
    TCP_SPLIT = Field::new(&[(&[Rsrc3], 18)], 3, &EXTRA_MODES)
        .width_on(with_clusters)
        .works_out(|_, value| match value {
            0 => text!("The kernel has no preference for how memory is split between LDS and cache."),
            _ => text!("The kernel prefers {} KiB as LDS and the rest as cache.", 64 * (value - 1)),
        });
    ENABLE_DIDT_THROTTLE = Field::new(&[(&[Rsrc3], 21)], 1, &EXTRA_MODES)
        .width_on(with_clusters)
        .says(&["Sudden changes of current are not throttled.", "Sudden changes of current are throttled."]);
    IMAGE_OP = Field::new(&[(&[Rsrc3], 31)], 1, &EXTRA_MODES)
        .width_on(|target, width| only(target.since(Generation::Gfx11), width))
        .says(&["The kernel does not wait for a graphics pipeline's images.", "Image reads wait for earlier stages of a graphics pipeline."]);
}

const DYNAMIC: &[&str] = &[
    "The wave keeps the VGPRs that it starts with.",
    "The wave starts with one block of VGPRs and asks for more as it runs.",
];
