//! Web search, through Brave and Stack Overflow. Each is off until its key is set.

mod engine;
mod page;

pub use self::engine::Engine;
pub use self::page::WebPage;
