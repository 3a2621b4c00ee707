//! The worker, and what it has in common with the page. The page calls nothing in [`engine`].

pub mod document;
pub mod embed;
pub mod engine;
pub mod protocol;
pub mod samples;
