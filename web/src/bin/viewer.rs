//! Read-only embeds. It is the page without the code that only editing needs.

#[path = "../page/mod.rs"]
mod page;

const IS_VIEWER: bool = true;

fn main() {
    page::start();
}
