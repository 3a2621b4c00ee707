//! The registers and descriptor words that hold fields.

use crate::report::Stage;
use crate::target::{Generation, Os, Target};

macro_rules! registers {
    ($($variant:ident $name:literal $(at $address:literal)? $(offset $offset:literal)?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Register { $($variant),+ }

        impl Register {
            pub const ALL: &[Register] = &[$(Register::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// The byte address at which a driver programs it.
            pub fn address(self) -> Option<u32> {
                const ADDRESSES: &[&[u32]] = &[$(&[$($address)?]),+];
                ADDRESSES[self as usize].first().copied()
            }

            /// The byte offset in the AMDHSA descriptor.
            pub fn offset(self) -> Option<u32> {
                const OFFSETS: &[&[u32]] = &[$(&[$($offset)?]),+];
                OFFSETS[self as usize].first().copied()
            }
        }
    };
}

registers! {
    GroupSize "group_segment_fixed_size" offset 0;
    PrivateSize "private_segment_fixed_size" offset 4;
    KernargSize "kernarg_size" offset 8;
    Rsrc1 "COMPUTE_PGM_RSRC1" at 0xB848 offset 48;
    Rsrc2 "COMPUTE_PGM_RSRC2" at 0xB84C offset 52;
    Rsrc3 "COMPUTE_PGM_RSRC3" at 0xB8A0 offset 44;
    CodeProperties "kernel_code_properties" offset 56;
    Preload "kernarg_preload" offset 58;
    EntryOffset "kernel_code_entry_byte_offset" offset 16;
    EntryOffsetHigh "kernel_code_entry_byte_offset_high" offset 20;
    Reserved12 "reserved_12" offset 12;
    Reserved24 "reserved_24" offset 24;
    Reserved28 "reserved_28" offset 28;
    Reserved32 "reserved_32" offset 32;
    Reserved36 "reserved_36" offset 36;
    Reserved40 "reserved_40" offset 40;
    Reserved60 "reserved_60" offset 60;
    PixelRsrc1 "SPI_SHADER_PGM_RSRC1_PS" at 0xB028;
    PixelRsrc2 "SPI_SHADER_PGM_RSRC2_PS" at 0xB02C;
    VertexRsrc1 "SPI_SHADER_PGM_RSRC1_VS" at 0xB128;
    VertexRsrc2 "SPI_SHADER_PGM_RSRC2_VS" at 0xB12C;
    GeometryRsrc1 "SPI_SHADER_PGM_RSRC1_GS" at 0xB228;
    GeometryRsrc2 "SPI_SHADER_PGM_RSRC2_GS" at 0xB22C;
    ExportRsrc1 "SPI_SHADER_PGM_RSRC1_ES" at 0xB328;
    ExportRsrc2 "SPI_SHADER_PGM_RSRC2_ES" at 0xB32C;
    HullRsrc1 "SPI_SHADER_PGM_RSRC1_HS" at 0xB428;
    HullRsrc2 "SPI_SHADER_PGM_RSRC2_HS" at 0xB42C;
    LocalRsrc1 "SPI_SHADER_PGM_RSRC1_LS" at 0xB528;
    LocalRsrc2 "SPI_SHADER_PGM_RSRC2_LS" at 0xB52C;
    ComputeRing "COMPUTE_TMPRING_SIZE" at 0xB860;
    GraphicsRing "SPI_TMPRING_SIZE" at 0x286E8;
    PixelInputEnable "SPI_PS_INPUT_ENA" at 0x286CC;
    PixelInputAddress "SPI_PS_INPUT_ADDR" at 0x286D0;
    R600Pixel "SQ_PGM_RESOURCES_PS" at 0x28850;
    R600Vertex "SQ_PGM_RESOURCES_VS" at 0x28868;
    EvergreenPixel "SQ_PGM_RESOURCES_PS" at 0x28844;
    EvergreenVertex "SQ_PGM_RESOURCES_VS" at 0x28860;
    EvergreenGeometry "SQ_PGM_RESOURCES_GS" at 0x28878;
    EvergreenLocal "SQ_PGM_RESOURCES_LS" at 0x288D4;
    ShaderControl "DB_SHADER_CONTROL" at 0x2880C;
    LdsAlloc "SQ_LDS_ALLOC" at 0x288E8;
}

impl Register {
    /// The words of the AMDHSA descriptor, the telling ones first.
    pub fn descriptor() -> impl Iterator<Item = Register> {
        Self::ALL.iter().copied().filter(|register| register.offset().is_some())
    }

    pub fn at_address(address: u32) -> Option<Register> {
        Self::ALL.iter().copied().find(|register| register.address() == Some(address))
    }

    /// In bits.
    pub fn width(self) -> u32 {
        if matches!(self, Self::CodeProperties | Self::Preload) { 16 } else { 32 }
    }

    /// The two resource registers of a stage.
    pub fn resources(stage: Stage) -> [Register; 2] {
        match stage {
            Stage::Kernel | Stage::Compute => [Self::Rsrc1, Self::Rsrc2],
            Stage::Pixel => [Self::PixelRsrc1, Self::PixelRsrc2],
            Stage::Vertex => [Self::VertexRsrc1, Self::VertexRsrc2],
            Stage::Geometry => [Self::GeometryRsrc1, Self::GeometryRsrc2],
            Stage::Export => [Self::ExportRsrc1, Self::ExportRsrc2],
            Stage::Hull => [Self::HullRsrc1, Self::HullRsrc2],
            Stage::Local => [Self::LocalRsrc1, Self::LocalRsrc2],
        }
    }

    /// The registers that LLVM writes for an entry point.
    pub fn written_for(target: &Target, stage: Stage) -> Vec<Register> {
        if target.is_r600() {
            let resources = match (target.since(Generation::Evergreen), stage) {
                (true, Stage::Pixel) => Self::EvergreenPixel,
                (true, Stage::Vertex) => Self::EvergreenVertex,
                (true, Stage::Geometry) => Self::EvergreenGeometry,
                (true, _) => Self::EvergreenLocal,
                (false, Stage::Pixel) => Self::R600Pixel,
                (false, _) => Self::R600Vertex,
            };
            let lds = stage.is_compute().then_some(Self::LdsAlloc);
            return [resources, Self::ShaderControl].into_iter().chain(lds).collect();
        }
        let mut registers = Self::resources(stage).to_vec();
        match target.os {
            Os::Hsa => return Self::descriptor().collect(),
            Os::Pal => {}
            Os::Mesa | Os::None if stage.is_compute() => registers.push(Self::ComputeRing),
            Os::Mesa | Os::None => {
                registers.truncate(if stage == Stage::Pixel { 2 } else { 1 });
                registers.push(Self::GraphicsRing);
            }
        }
        if stage == Stage::Pixel {
            registers.extend([Self::PixelInputEnable, Self::PixelInputAddress]);
        }
        registers
    }
}
