//! Who may call what. A caller's own token is shown to GitHub alone, and never kept or logged.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::oidc;
use crate::error::{Error, Result, optional};
use crate::github::GitHub;
use crate::ids::{Repo, RepoId, RepoName};
use crate::ports::Request;
use crate::runtime::Ctx;

/// Only a token that says it is GitHub's goes to GitHub, so a mistyped API token never does.
const GITHUB_TOKEN_PREFIXES: [&str; 5] = ["ghp_", "gho_", "ghu_", "ghs_", "github_pat_"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// No token; the handler does what checking there is.
    Open,
    /// The API token.
    Operator,
    /// The API token, an Actions token of the route's repository, or a GitHub token that can read it.
    Reader,
    /// As `Reader`, but the GitHub token must be able to push.
    Pusher,
    /// Any valid token of the three kinds. For a route that only dispatches to others.
    Anyone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caller {
    Anonymous,
    Operator,
    GitHubUser,
    Workflow,
}

pub(super) enum Credential {
    None,
    ApiToken,
    /// A client that acts as the caller. What it may do is not yet known.
    GitHubToken(GitHub),
    Workflow(RepoId),
}

impl Credential {
    pub fn caller(&self) -> Caller {
        match self {
            Self::None => Caller::Anonymous,
            Self::ApiToken => Caller::Operator,
            Self::GitHubToken(_) => Caller::GitHubUser,
            Self::Workflow(_) => Caller::Workflow,
        }
    }
}

/// In constant time, whatever the lengths.
pub fn is_same_secret(given: &str, secret: &str) -> bool {
    Sha256::digest(given)[..].ct_eq(&Sha256::digest(secret)[..]).into()
}

pub(super) async fn identify(ctx: &Ctx, access: Access, head: &Request) -> Result<Credential> {
    if access == Access::Open {
        return Ok(Credential::None);
    }
    let api_token = ctx.settings.api_token();
    let given = bearer(head).unwrap_or_default();
    if api_token.as_ref().is_ok_and(|api_token| is_same_secret(given, api_token)) {
        return Ok(Credential::ApiToken);
    }
    if access == Access::Operator {
        return api_token
            .and(Err(Error::Unauthorized("Send `Authorization: Bearer <API_TOKEN>`.".into())));
    }
    if GITHUB_TOKEN_PREFIXES.iter().any(|prefix| given.starts_with(prefix)) {
        let github = ctx.github_as(given)?;
        if access == Access::Anyone {
            github.get::<IgnoredAny>("/user").await.map_err(|error| match error {
                Error::Refused { .. } => {
                    Error::Unauthorized("This GitHub token is not a user's.".into())
                }
                other => other,
            })?;
        }
        return Ok(Credential::GitHubToken(github));
    }
    if oidc::looks_like_jwt(given) {
        return oidc::verify(ctx, given, &head.origin()).await.map(Credential::Workflow);
    }
    api_token.and(Err(Error::Unauthorized(
        "Send `Authorization: Bearer` with the API token, your GitHub token or an Actions OIDC token.".into(),
    )))
}

pub(super) fn bearer(head: &Request) -> Option<&str> {
    let (scheme, token) = head.headers.get("authorization")?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The repository of a route, if this caller may use it.
pub(super) async fn open_repo(
    ctx: &Ctx,
    access: Access,
    credential: &Credential,
    name: &RepoName,
) -> Result<Repo> {
    // One answer for every cause, so that it does not show which private repositories exist.
    let closed = || {
        Error::Forbidden(format!(
            "This token does not open {name}. A GitHub token must be a user's that can {} it, and an \
             Actions token must come from it; the bot must also be installed there.",
            if access == Access::Pusher { "push to" } else { "read" },
        ))
    };
    let proven = match credential {
        Credential::None | Credential::ApiToken => return Ok(ctx.find_repo(name).await?.0),
        Credential::Workflow(id) => *id,
        Credential::GitHubToken(github) => match github.repository(name).await {
            Ok(seen) if access == Access::Reader || seen.permissions.push => seen.id,
            Ok(_) | Err(Error::NotFound(_) | Error::Refused { .. }) => return Err(closed()),
            Err(error) => return Err(error),
        },
    };
    let (repo, seen_by_bot) = optional(ctx.find_repo(name).await)?.ok_or_else(closed)?;
    // A personal token can comment on any public repository: strangers must not borrow it for theirs.
    let is_ours = repo.installation.is_some()
        || seen_by_bot.permissions.push
        || ctx.settings.lists(&repo.name);
    if repo.id == proven && is_ours { Ok(repo) } else { Err(closed()) }
}
