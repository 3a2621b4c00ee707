//! Target triples, and the target ids that extend them.

use super::Processor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Os {
    Hsa,
    Pal,
    Mesa,
    None,
}

impl Os {
    pub const ALL: [Os; 4] = [Os::Hsa, Os::Pal, Os::Mesa, Os::None];

    pub fn label(self) -> &'static str {
        ["AMDHSA", "AMDPAL", "Mesa", "no OS"][self as usize]
    }

    pub fn triple(self) -> &'static str {
        ["amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d", "amdgcn--"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    pub r600: bool,
    pub os: Os,
    /// The processor that the newer spelling names: `amdgpu9.42` is gfx942.
    pub processor: Option<&'static Processor>,
}

impl Triple {
    pub const HSA: Triple = Triple { r600: false, os: Os::Hsa, processor: None };

    /// `None` for a triple of another architecture.
    pub fn parse(text: &str) -> Option<Triple> {
        let lowercase = text.to_ascii_lowercase();
        let mut parts = lowercase.split('-');
        let (r600, processor) = match parts.next()? {
            "r600" => (true, None),
            "amdgcn" => (false, None),
            other => (false, processor_of_version(other.strip_prefix("amdgpu")?)),
        };
        // LLVM matches an OS by its first letters and in any place, so `amdgcn-amdhsa` has one.
        let names = [("amdhsa", Os::Hsa), ("amdpal", Os::Pal), ("mesa3d", Os::Mesa)];
        let os = parts.find_map(|part| names.into_iter().find(|(name, _)| part.starts_with(name)));
        Some(Triple { r600, os: os.map_or(Os::None, |(_, os)| os), processor })
    }
}

fn processor_of_version(version: &str) -> Option<&'static Processor> {
    let named = Processor::named(&format!("gfx{}", version.replace('.', "")));
    named.or_else(|| Processor::named(&format!("gfx{}-generic", version.replace('.', "-"))))
}

/// The parts of a target id such as `amdgcn-amd-amdhsa--gfx90a:xnack-`, or of `gfx90a:xnack-` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetId<'a> {
    pub triple: Option<&'a str>,
    pub processor: &'a str,
    /// As `--mattr` takes them.
    pub features: String,
}

impl<'a> TargetId<'a> {
    pub fn parse(text: &'a str) -> Self {
        // Code object v3 wrote `gfx900+xnack`; later versions write `gfx900:xnack+`.
        let (head, tail) = text.split_at(text.find([':', '+']).unwrap_or(text.len()));
        let features: Vec<String> = if tail.starts_with('+') {
            tail.split('+').skip(1).map(|name| format!("+{}", name.replace('-', ""))).collect()
        } else {
            let signed = |setting: &str| {
                let sign = if setting.ends_with('-') { '-' } else { '+' };
                format!("{sign}{}", setting.trim_end_matches(['+', '-']))
            };
            tail.split(':').skip(1).map(signed).collect()
        };
        let dash =
            head.find("-gfx").or_else(|| head.rfind('-').filter(|_| Triple::parse(head).is_some()));
        let (triple, processor) = match dash {
            Some(dash) => (Some(&head[..dash]), &head[dash + 1..]),
            None => (None, head),
        };
        Self { triple, processor, features: features.join(",") }
    }
}
