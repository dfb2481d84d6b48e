//! The addresses of the pages.

use crate::ids::RepoName;

pub const HOME: &str = "/dashboard";
pub const CONVERSATIONS: &str = "/dashboard/conversations";
pub const CONVERSATION: &str = "/dashboard/conversations/{owner}/{repo}/{number}";
pub const OVERVIEW: &str = "/dashboard/overview";
pub const INSIGHTS: &str = "/dashboard/insights";
pub const JOBS: &str = "/dashboard/jobs";
pub const PREVIEW: &str = "/dashboard/preview";
pub const SIGN_IN: &str = "/dashboard/sign-in";
pub const SIGN_OUT: &str = "/dashboard/sign-out";
pub const ANY_OTHER: &str = "/dashboard/*";
pub const STYLE: &str = "/dashboard/style.css";

pub fn conversation(repo: &RepoName, number: u32) -> String {
    format!("{CONVERSATIONS}/{repo}/{number}")
}

pub fn is_our_page(path: &str) -> bool {
    path.starts_with(HOME)
        && !path.contains("..")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
