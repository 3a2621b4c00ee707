//! The playground, and embeds that can be edited.

#[path = "../page/mod.rs"]
mod page;

const IS_VIEWER: bool = false;

fn main() {
    page::start();
}
