//! Share links: the playground's whole state in the fragment of an address.
//!
//! A fragment is form-encoded pairs, and `docs/links.md` lists the keys. The version is the last
//! pair, so a link that was cut anywhere is known to be cut. Links of every version must open for
//! good: `tests/links` keeps them.

use std::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_NO_PAD_INDIFFERENT};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wavestart_abi::Item;
use wavestart_abi::report::Kernel;

use crate::{File, Options, Workspace, export, file_name};

const VERSION: &str = "1";
/// The most bytes that a link's files may hold together.
pub const MAX_SOURCE: usize = 4 << 20;
/// The most characters in a fragment.
pub const MAX_LENGTH: usize = 256 << 10;
/// Some chat tools cut or refuse an address longer than this.
pub const CHAT_LENGTH: usize = 2000;

/// What stands before the keys of the compared side.
const COMPARED: &str = "b.";
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':').remove(b',');

/// Everything that a link restores.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub main: Side,
    /// With no sample and no files, it has the main side's.
    pub comparison: Option<Side>,
    pub view: Option<String>,
    pub selection: Option<Item>,
}

/// A source, its options and one of its entry points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Side {
    /// The name of an unedited sample, which stands for the main file.
    pub sample: Option<String>,
    pub workspace: Workspace,
    /// The entry point's symbol.
    pub kernel: Option<String>,
}

/// Why a link cannot be made or opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    TooLarge,
    TooLong,
    /// No single kernel of a binary is chosen.
    Binary,
    Cut,
    /// The version that the link names.
    Version(String),
    /// What is wrong with it.
    Damaged(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => {
                write!(out, "The source is past a link's limit of {} MiB.", MAX_SOURCE >> 20)
            }
            Self::TooLong => write!(out, "The link is past the limit of {MAX_LENGTH} characters."),
            Self::Binary => write!(
                out,
                "A link holds one kernel of a binary: choose the kernel and its processor."
            ),
            Self::Cut => write!(out, "The link is cut short: a whole one ends with v={VERSION}."),
            Self::Version(version) => {
                write!(out, "The link has version {version:?}, and this Wavestart reads {VERSION}.")
            }
            Self::Damaged(fault) => write!(out, "The link is damaged: {fault}."),
        }
    }
}

impl std::error::Error for Error {}

impl State {
    /// The fragment, without its `#`.
    pub fn to_fragment(&self) -> Result<String, Error> {
        if self.source_size() > MAX_SOURCE {
            return Err(Error::TooLarge);
        }
        let mut fragment = String::new();
        self.main.write("", &mut fragment);
        if let Some(side) = &self.comparison {
            write_pair(&mut fragment, "", "compare", "1");
            side.write(COMPARED, &mut fragment);
        }
        if let Some(view) = &self.view {
            write_pair(&mut fragment, "", "view", view);
        }
        if let Some(item) = &self.selection {
            write_pair(&mut fragment, "", "select", &item.to_string());
        }
        fragment.extend(["v=", VERSION]);
        if fragment.len() > MAX_LENGTH { Err(Error::TooLong) } else { Ok(fragment) }
    }

    /// The whole address, for a playground hosted at `base`.
    pub fn address(&self, base: &str) -> Result<String, Error> {
        Ok(format!("{}#{}", base.split('#').next().unwrap_or_default(), self.to_fragment()?))
    }

    /// Reads a fragment, with or without its `#`. Unknown keys are passed over.
    pub fn from_fragment(fragment: &str) -> Result<Self, Error> {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        if fragment.len() > MAX_LENGTH {
            return Err(Error::TooLong);
        }
        let pairs = form_urlencoded::parse(fragment.as_bytes());
        match pairs.last() {
            Some((key, version)) if key == "v" && version == VERSION => {}
            Some((key, version)) if key == "v" && !version.is_empty() => {
                return Err(Error::Version(version.into()));
            }
            _ => return Err(Error::Cut),
        }
        let mut state = Self::default();
        let mut room = MAX_SOURCE;
        for (key, value) in pairs {
            match (&*key, key.strip_prefix(COMPARED)) {
                ("view", _) => state.view = Some(value.into()),
                ("select", _) => state.selection = Some(value.parse().map_err(Error::Damaged)?),
                ("compare", _) => _ = state.comparison.get_or_insert_default(),
                (_, Some(key)) => {
                    state.comparison.get_or_insert_default().read(key, &value, &mut room)?;
                }
                (key, None) => state.main.read(key, &value, &mut room)?,
            }
        }
        Ok(state)
    }

    fn source_size(&self) -> usize {
        let sides = [&self.main].into_iter().chain(&self.comparison);
        sides.flat_map(|side| &side.workspace.files).map(|file| file.bytes.len()).sum()
    }
}

impl Side {
    /// What shares a workspace, showing `kernel`. A binary stays behind, and what it states about
    /// that kernel goes as text.
    pub fn sharing(mut workspace: Workspace, kernel: Option<&Kernel>) -> Result<Self, Error> {
        let Workspace { files, options } = &mut workspace;
        if files.first().is_some_and(File::is_binary) {
            *files = vec![File::new("kernel.s", export::stated(kernel.ok_or(Error::Binary)?))];
            let Options { workgroup_size, dynamic_lds, .. } = *options;
            *options = Options { workgroup_size, dynamic_lds, ..Options::default() };
        }
        if let Some(name) = &mut options.usage_from
            && let Some(file) = files.iter_mut().skip(1).find(|file| file.name == *name)
        {
            *name = "usage.s".into();
            file.name.clone_from(name);
        }
        // A path says more about the sender's machine than the reader needs.
        files.iter_mut().take(1).for_each(|main| main.name = file_name(&main.name).into());
        Ok(Self { sample: None, workspace, kernel: kernel.map(|kernel| kernel.name.to_string()) })
    }

    fn write(&self, prefix: &str, fragment: &mut String) {
        let names = [("sample", &self.sample), ("kernel", &self.kernel)];
        let names = names.into_iter().filter_map(|(key, name)| Some((key, name.clone()?)));
        let files = self
            .workspace
            .files
            .iter()
            .map(|file| ("file", format!("{}:{}", file.name, pack(&file.bytes))));
        for (key, value) in names.chain(self.workspace.options.pairs()).chain(files) {
            write_pair(fragment, prefix, key, &value);
        }
    }

    /// Takes one pair. `room` is how many more bytes of source the link may hold.
    fn read(&mut self, key: &str, value: &str, room: &mut usize) -> Result<(), Error> {
        let mut add = |name: &str, bytes: Vec<u8>, room: &mut usize| {
            *room = room.checked_sub(bytes.len()).ok_or(Error::TooLarge)?;
            self.workspace.files.push(File::new(name, bytes));
            Ok(())
        };
        match key {
            "text" => add("source", value.into(), room)?,
            "file" => {
                let (name, packed) = value.rsplit_once(':').unwrap_or(("source", value));
                add(name, unpack(packed, *room)?, room)?;
            }
            "sample" => self.sample = Some(value.into()),
            "kernel" => self.kernel = Some(value.into()),
            _ if Options::KEYS.contains(&key) => {
                self.workspace.options.set(key, value).map_err(Error::Damaged)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn write_pair(fragment: &mut String, prefix: &str, key: &str, value: &str) {
    _ = write!(fragment, "{prefix}{key}={}&", utf8_percent_encode(value, ESCAPED));
}

fn pack(bytes: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6))
}

fn unpack(packed: &str, room: usize) -> Result<Vec<u8>, Error> {
    let damaged = || Error::Damaged("its source does not decompress".into());
    let deflated = URL_SAFE_NO_PAD_INDIFFERENT.decode(packed).map_err(|_| damaged())?;
    decompress_to_vec_zlib_with_limit(&deflated, room + 1).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::TooLarge,
        _ => damaged(),
    })
}
