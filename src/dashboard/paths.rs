//! The addresses of the pages.

use crate::ids::ThreadRef;

pub const HOME: &str = "/dashboard";
pub const CONVERSATIONS: &str = "/dashboard/conversations";
pub const OVERVIEW: &str = "/dashboard/overview";
pub const INSIGHTS: &str = "/dashboard/insights";
pub const JOBS: &str = "/dashboard/jobs";
pub const PREVIEW: &str = "/dashboard/preview";
pub const SIGN_IN: &str = "/dashboard/sign-in";
pub const SIGN_OUT: &str = "/dashboard/sign-out";
pub const ANY_OTHER: &str = "/dashboard/*";
pub const STYLE: &str = "/dashboard/style.css";

pub fn conversation(thread: &ThreadRef) -> String {
    format!("{CONVERSATIONS}/{}/{}", thread.repo.name, thread.number)
}

pub fn is_our_page(path: &str) -> bool {
    path.starts_with(HOME)
        && !path.contains("..")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
