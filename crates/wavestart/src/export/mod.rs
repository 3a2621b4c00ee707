//! A kernel as text for other tools.

mod assembly;
mod c_header;
mod explorer;
mod markdown;

pub use assembly::{skeleton, stated};
pub use c_header::c_header;
pub use explorer::compiler_explorer;
pub use markdown::{markdown, rule_reference};
