//! What a feature says about each of its routes, and what the handler is given.

use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::auth::bearer;
use super::{Access, Caller};
use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::ports::{Method, Request, Response};
use crate::runtime::{Ctx, Object, Pending};
use crate::settings::parse_flag;

const DEFAULT_BODY_LIMIT: usize = 1 << 20;

pub struct Route {
    pub method: Method,
    /// Segments such as `{id}` are parameters. `{owner}`, `{repo}` and `{number}` name the object.
    /// A last segment `*` stands for one or more of any.
    pub pattern: &'static str,
    pub access: Access,
    pub body_limit: usize,
    pub handler: Handler,
}

/// Where a route runs, and what runs there.
#[derive(Clone, Copy)]
pub enum Handler {
    /// In the front Worker, which has 10 ms of CPU on the Free plan.
    Front(fn(Ctx, Incoming) -> Pending<Response>),
    /// The first in the front Worker, and the second in any object that it passes the request on to.
    Divided(fn(Ctx, Incoming) -> Pending<Response>, fn(Object, Incoming) -> Pending<Response>),
    /// In a throwaway object.
    Scratch(fn(Ctx, Incoming) -> Pending<Response>),
    /// In the repository's object; see `object.address.as_repo()`.
    Repository(fn(Object, Incoming) -> Pending<Response>),
    /// In the or pull request's object; see `object.address.as_thread()`.
    Thread(fn(Object, Incoming) -> Pending<Response>),
}

impl Route {
    /// Needs the API token unless `access` says otherwise.
    pub const fn get(pattern: &'static str, handler: Handler) -> Self {
        Self { method: Method::Get, pattern, access: Access::Operator, body_limit: 0, handler }
    }

    /// Needs the API token, and takes 1 MB, unless `access` and `body_limit` say otherwise.
    pub const fn post(pattern: &'static str, handler: Handler) -> Self {
        Self { method: Method::Post, body_limit: DEFAULT_BODY_LIMIT, ..Self::get(pattern, handler) }
    }

    pub const fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub const fn body_limit(self, body_limit: usize) -> Self {
        Self { body_limit, ..self }
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        let mut given = segments(path);
        segments(self.pattern)
            .all(|part| given.next().is_some_and(|it| it == part || part.starts_with(['{', '*'])))
            && (given.next().is_none() || self.pattern.ends_with('*'))
    }

    pub(super) fn param<T: FromStr>(&self, path: &str, name: &str) -> Result<T> {
        let placeholder = format!("{{{name}}}");
        let given =
            segments(self.pattern).zip(segments(path)).find(|(part, _)| *part == placeholder);
        given
            .and_then(|(_, value)| percent_decode_str(value).decode_utf8_lossy().parse().ok())
            .ok_or_else(|| {
                Error::Invalid(format!("{placeholder} in {} is not valid.", self.pattern))
            })
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// An admitted request, with its body read.
#[derive(Clone)]
pub struct Incoming {
    pub request: Request,
    pub caller: Caller,
    pub(super) route: &'static Route,
}

impl Incoming {
    /// A parameter of the route's pattern.
    pub fn param<T: FromStr>(&self, name: &str) -> Result<T> {
        self.route.param(self.request.path(), name)
    }

    /// Whether a caller who was admitted as a reader of `repo` would also be admitted as a pusher.
    pub async fn has_write_access(&self, ctx: &Ctx, repo: &Repo) -> Result<bool> {
        if self.caller != Caller::GitHubUser {
            return Ok(self.caller != Caller::Anonymous);
        }
        let github = ctx.github_as(bearer(&self.request).unwrap_or_default())?;
        Ok(github.repository(&repo.name).await?.permissions.push)
    }

    /// A yes-or-no query parameter; its bare name means yes.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        match self.request.query(name).as_deref() {
            None => Ok(default),
            Some("") => Ok(true),
            Some(value) => parse_flag(value)
                .ok_or_else(|| Error::Invalid(format!("?{name}= must be true or false."))),
        }
    }
}
