//! The one interface to the engine: named files and options in, a summary or a report out.

use serde::{Deserialize, Serialize};
use wavestart_abi::Diagnostic;
use wavestart_abi::report::{InputKind, Kernel, Report, Row, SCHEMA, Summary};

use crate::Options;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The main file first, then its includes and any usage file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace {
    pub files: Vec<File>,
    pub options: Options,
}

/// A workspace that has been read. A kernel's detail is worked out when it is asked for.
pub struct Analysis {
    input: InputKind,
    rows: Vec<Row>,
    kernels: Vec<Kernel>,
    diagnostics: Vec<Diagnostic>,
}

impl Workspace {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>, options: Options) -> Self {
        Self { files: vec![File { name: name.into(), bytes: bytes.into() }], options }
    }

    pub fn analyze(&self) -> Analysis {
        Analysis { input: InputKind::Other, rows: vec![], kernels: vec![], diagnostics: vec![] }
    }
}

impl Analysis {
    pub fn summary(&self) -> Summary {
        Summary {
            input: self.input,
            rows: self.rows.clone(),
            diagnostics: self.diagnostics.clone(),
        }
    }

    /// The detail of the summary's row `index`.
    pub fn kernel(&self, index: usize) -> Option<Kernel> {
        self.kernels.get(index).cloned()
    }

    pub fn report(&self) -> Report {
        let (kernels, diagnostics) = (self.kernels.clone(), self.diagnostics.clone());
        Report { schema: SCHEMA, input: self.input, kernels, diagnostics }
    }
}
