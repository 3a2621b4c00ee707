//! Sorts a mnemonic into a class that says what it does with its operands.

use wavestart_abi::check::code::{Action, Callee, Flow, Role};
use wavestart_abi::report::RegisterFile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class {
    pub results: Results,
    pub encoding: Encoding,
    pub flow: Flow,
    pub action: Action,
}

/// What happens to the first operands. The others are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Results {
    /// The operands are no registers, and are not parsed.
    Ignored,
    None,
    One(Role),
    Two(Role, Role),
    /// A lane mask, unless it is left implicit.
    Comparison,
    /// A value, and a carry unless there is none or it is left implicit.
    Carry,
    /// One value, chosen by a lane mask that comes last.
    Selection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// One word, whatever its operands.
    Short,
    Scalar,
    ScalarMemory,
    Vector32,
    Vector64,
    /// The assembler picks the form.
    Vector,
    Lds,
    Memory,
    Image,
}

use Encoding::*;
use Results::{Carry, Comparison, Ignored, One, Selection, Two};

const WRITE: Results = One(Role::Write);
const UPDATE: Results = One(Role::Update);
const UNSURE: Results = One(Role::Unsure);
const READ: Results = Results::None;
const SWAP: Results = Two(Role::Update, Role::Update);

const fn class(results: Results, encoding: Encoding) -> Class {
    Class { results, encoding, flow: Flow::Next, action: Action::Other }
}

impl Class {
    const fn going(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    const fn doing(self, action: Action) -> Self {
        Self { action, ..self }
    }
}

const INDEXES_VGPRS: Action = Action::Indexes(RegisterFile::Vgpr);

/// A family's prefix, the beginnings of the names that follow it, and their class. The first row
/// that fits wins, and a name that fits none is unknown.
#[rustfmt::skip]
const CLASSES: &[(&str, &str, Class)] = &[
    ("s_", "nop", class(Ignored, Short).doing(Action::Padding)),
    ("s_", "endpgm code_end rfe", class(Ignored, Short).going(Flow::Stop)),
    ("s_", "branch", class(READ, Short).going(Flow::Jump(None))),
    ("s_", "cbranch_scc cbranch_vcc cbranch_exec cbranch_cdbg", class(READ, Short).going(Flow::Branch(None))),
    ("s_", "subvector_loop", class(UNSURE, Short).going(Flow::Branch(None))),
    ("s_", "setpc set_pc add_pc", class(READ, Scalar).going(Flow::Jump(None))),
    ("s_", "swappc swap_pc call_", class(WRITE, Short).going(Flow::Call(Callee::Anywhere))),
    ("s_", "set_gpr_idx_off", class(Ignored, Short)),
    ("s_", "set_gpr_idx", class(READ, Scalar).doing(INDEXES_VGPRS)),
    ("s_", "set_vgpr_msb", class(Ignored, Short).doing(INDEXES_VGPRS)),
    ("s_", "movrel", class(Two(Role::Unsure, Role::Unsure), Scalar).doing(Action::Indexes(RegisterFile::Sgpr))),
    ("s_", "sendmsg_rtn getreg movk", class(WRITE, Short)),
    ("s_", "setreg_imm32", class(Ignored, Vector64)),
    ("s_", "cmpk setreg", class(READ, Short)),
    ("s_", "addk mulk", class(UPDATE, Short)),
    ("s_", "cmovk", class(UNSURE, Short)),
    ("s_", "cmp_ bitcmp setvskip barrier_signal barrier_init barrier_join wakeup_barrier sleep_var alloc_vgpr", class(READ, Scalar)),
    ("s_", "wait barrier sleep monitor_sleep setprio sendmsg trap icache_inv clause delay_alu inst_prefetch \
            set_inst_prefetch round_mode denorm_mode version ttracedata incperflevel decperflevel sethalt \
            setkill wakeup singleuse_vdst", class(Ignored, Short)),
    ("s_", "load_", class(WRITE, ScalarMemory).doing(Action::ScalarLoad(None))),
    ("s_", "buffer_load scratch_load memtime memrealtime get_waveid", class(WRITE, ScalarMemory)),
    ("s_", "atomic_ buffer_atomic", class(UPDATE, ScalarMemory)),
    ("s_", "store_ buffer_store scratch_store dcache_ gl1_inv atc_probe prefetch_ buffer_prefetch", class(READ, ScalarMemory)),
    ("s_", "bitset cmov_", class(UNSURE, Scalar)),
    ("s_", "fmac_", class(UPDATE, Scalar)),
    ("s_", "mov_b add_u add_i addc_ add_co_ add_nc_", class(WRITE, Scalar).doing(Action::Add(0))),
    ("s_", "abs add_f and ashr bcnt bfe bfm bitreplicate brev ceil cls clz cselect ctz cvt ff0 ff1 flbit floor \
            fmaak fmamk getpc get_pc get_barrier_state get_shader_cycles lshl lshr max min mul_ nand nor not \
            or pack quadmask rndne sext sub_ subb_ trunc wqm xnor xor", class(WRITE, Scalar)),

    ("v_", "nop clrexcp pipeflush", class(Ignored, Vector)),
    ("v_", "illegal", class(Ignored, Short).going(Flow::Stop)),
    ("v_", "cmp", class(Comparison, Vector)),
    ("v_", "bfe_u32", class(WRITE, Vector).doing(Action::TakeId(0))),
    ("v_", "cndmask", class(Selection, Vector)),
    ("v_", "add_co_ sub_co_ subrev_co_ addc_ subb_ subbrev_ add_u32 sub_u32 subrev_u32 add_i32 sub_i32 subrev_i32 \
            div_scale mad_u64_u32 mad_i64_i32 mad_co_", class(Carry, Vector)),
    ("v_", "movrel swaprel", class(Two(Role::Unsure, Role::Unsure), Vector).doing(INDEXES_VGPRS)),
    ("v_", "swap_ permlane16_swap permlane32_swap", class(SWAP, Vector)),
    ("v_", "mfma_ld_scale wmma_ld_scale", class(READ, Vector)),
    ("v_", "mfma wmma", class(WRITE, Vector).doing(Action::Matrix)),
    ("v_", "smfmac swmmac", class(UPDATE, Vector).doing(Action::Matrix)),
    ("v_", "mac_ fmac_ pk_fmac dot2c dot4c dot8c dot2acc", class(UPDATE, Vector)),
    ("v_", "accvgpr add align and ashr bcnt bfe bfi bfm bfrev bitop ceil cls clz cos ctz cube cvt div_f dot exp \
            ffb floor fma fract frexp interp ldexp lerp log lshl lshr mad max mbcnt med3 min mov_ mqsad \
            msad mul not or pack perm pk_ prng qsad rcp readfirstlane readlane rndne rsq s_ sad sat screen sin \
            sqrt sub tanh trig trunc writelane xad xnor xor", class(WRITE, Vector)),

    ("ds_", "swizzle permute bpermute", class(WRITE, Lds)),
    ("ds_", "bvh_stack", class(Two(Role::Write, Role::Update), Lds).doing(Action::Lds)),
    ("ds_", "read load append consume ordered_count", class(WRITE, Lds).doing(Action::Lds)),
    ("ds_", "param_load direct_load", class(WRITE, Short)),
    ("lds_", "param_load direct_load", class(WRITE, Short)),
    ("ds_", "nop gws", class(READ, Lds)),
    ("ds_", "add and atomic cmpst cond dec inc max min mskor or pk_add rsub store sub wrap write wrxchg xor",
        class(READ, Lds).doing(Action::Lds)),
    ("scratch_", "load_lds store", class(READ, Memory).doing(Action::Scratch)),
    ("scratch_", "load", class(WRITE, Memory).doing(Action::Scratch)),
    ("global_", "load_lds load_async_to_lds store prefetch inv wb", class(READ, Memory)),
    ("global_", "load", class(WRITE, Memory)),
    ("global_", "atomic", class(UNSURE, Memory)),
    ("cluster_", "load_async_to_lds", class(READ, Memory)),
    ("cluster_", "load", class(WRITE, Memory)),
    ("flat_", "store prefetch", class(READ, Memory)),
    ("flat_", "load", class(WRITE, Memory)),
    ("flat_", "atomic", class(UNSURE, Memory)),
    ("buffer_", "load_lds store inv wb gl0_inv gl1_inv nop", class(READ, Memory)),
    ("buffer_", "load", class(WRITE, Memory)),
    ("buffer_", "atomic", class(UPDATE, Memory)),
    ("tbuffer_", "store", class(READ, Memory)),
    ("tbuffer_", "load", class(WRITE, Memory)),
    ("tensor_", "load_to_lds store_from_lds", class(READ, Image)),
    ("image_", "store", class(READ, Image)),
    ("image_", "atomic", class(UPDATE, Image)),
    ("image_", "bvh gather get_ load msaa_load sample", class(WRITE, Image)),
    ("exp", "", class(READ, Lds)),
];

/// The class of a mnemonic in lower case.
pub fn classify(mnemonic: &str) -> Option<Class> {
    if let Some(half) = mnemonic.strip_prefix("v_dual_") {
        return classify(&format!("v_{half}")).map(|class| class.doing(Action::Lanes(32)));
    }
    let fits = |family: &str, names: &str| match mnemonic.strip_prefix(family) {
        Some(name) if names.is_empty() => matches!(name, "" | "ort"),
        Some(name) => names.split_ascii_whitespace().any(|start| name.starts_with(start)),
        None => false,
    };
    let mut class = CLASSES.iter().find(|(family, names, _)| fits(family, names))?.2;
    if class.encoding == Lds && class.results == READ && mnemonic.contains("_rtn") {
        class.results = WRITE;
    }
    if class.encoding == Vector && mnemonic.ends_with("_e32") {
        class.encoding = Vector32;
    } else if class.encoding == Vector && mnemonic.ends_with("_e64") {
        class.encoding = Vector64;
    }
    Some(class)
}
