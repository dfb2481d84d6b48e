//! Makes GitHub clients, and holds in the account's object what they share: the installation's
//! token, the bot's login and the pace of writes.

mod credentials;
mod pacing;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use self::credentials::{BotLogin, InstallationToken};
use self::pacing::{HoldRequests, Priority, ReserveWrite};
use super::{Address, CallKind, Ctx, Feature};
use crate::error::{Error, Result};
use crate::github::issues::Repository;
use crate::github::webhook::Installation;
use crate::github::{Authorization, GitHub, Throttle, jwt};
use crate::ids::{InstallationId, Login, Repo, RepoName};
use crate::ports::{Method, Request};
use crate::settings::Credentials;
use crate::time::Timestamp;

pub const FEATURE: Feature = Feature {
    calls: &[
        CallKind::of::<InstallationToken>(),
        CallKind::of::<BotLogin>(),
        CallKind::of::<ReserveWrite>(),
        CallKind::of::<HoldRequests>(),
    ],
    ..Feature::NONE
};

/// A minute. A write to a label or to a comment also gets 404 for good reasons: the bot may lack the
/// right, or a maintainer may have deleted the comment.
const DOUBTED_TRIES: u32 = 6;

impl Ctx {
    /// The bot, in `repo`.
    pub fn github(&self, repo: &Repo) -> Result<GitHub> {
        self.bot(AccountOf::of(repo), Priority::Conversation)
    }

    /// The bot, for a job with many writes: it gives way to conversations.
    pub fn github_bulk(&self, repo: &Repo) -> Result<GitHub> {
        self.bot(AccountOf::of(repo), Priority::Bulk)
    }

    /// The bot, in all of an installation's repositories.
    pub fn github_installation(&self, installation: InstallationId) -> Result<GitHub> {
        self.bot(AccountOf::Known(Some(installation)), Priority::Conversation)
    }

    /// The App itself, or with a personal token its owner.
    pub async fn github_root(&self) -> Result<GitHub> {
        match self.settings.credentials()? {
            Credentials::App { id, private_key } => {
                let token = jwt::for_app(&*self.crypto, &id, &private_key, self.now()).await?;
                let problem = "and GITHUB_APP_ID were refused by GitHub. Unless GitHub is failing, they are not of the same App.";
                self.client(FixedToken {
                    token,
                    refusal: Error::credential("GITHUB_APP_PRIVATE_KEY", problem),
                })
            }
            Credentials::Token(token) => {
                self.client(FixedToken { token, refusal: token_refused() })
            }
        }
    }

    /// A caller, by their own token.
    pub fn github_as(&self, token: &str) -> Result<GitHub> {
        let refusal = Error::Unauthorized("GitHub does not accept this token.".into());
        self.client(FixedToken { token: token.to_owned(), refusal })
    }

    pub async fn bot_login(&self) -> Result<Login> {
        match self.settings.bot_login() {
            Some(login) => Ok(login),
            None => {
                let ask = self.call(&Address::Account(None), &BotLogin);
                self.recent.bot_login.get((), self.now(), None, ask).await
            }
        }
    }

    /// Looks up a repository that the operator allows and the bot can reach.
    pub async fn find_repo(&self, name: &RepoName) -> Result<(Repo, Repository)> {
        let allow = |name: &RepoName| {
            let barred = || Error::Forbidden(format!("{name} is not in ALLOWED_REPOS."));
            self.settings.allows(name).then_some(()).ok_or_else(barred)
        };
        allow(name)?;
        let installation = self.installation_of(name).await?;
        let seen = self
            .bot(AccountOf::Known(installation), Priority::Conversation)?
            .repository(name)
            .await?;
        // The name may have led on to another owner's.
        allow(&seen.full_name)?;
        Ok((
            Repo { id: seen.id, name: seen.full_name.clone(), private: seen.private, installation },
            seen,
        ))
    }

    /// `None` with a personal token.
    async fn installation_of(&self, name: &RepoName) -> Result<Option<InstallationId>> {
        if let Credentials::Token(_) = self.settings.credentials()? {
            return Ok(None);
        }
        match self
            .github_root()
            .await?
            .get::<Installation>(&format!("/repos/{name}/installation"))
            .await
        {
            Err(Error::NotFound(_)) => {
                Err(Error::NotFound(format!("The App is not installed on {name}.")))
            }
            found => Ok(Some(found?.id)),
        }
    }

    fn bot(&self, home: AccountOf, priority: Priority) -> Result<GitHub> {
        let (token, home) = match self.settings.credentials()? {
            Credentials::Token(token) => (Some(token), AccountOf::Known(None)),
            Credentials::App { .. } => (None, home),
        };
        self.client(Bot { ctx: self.clone(), priority, home: home.into(), token: token.into() })
    }

    fn client(&self, access: impl Authorization + 'static) -> Result<GitHub> {
        Ok(GitHub::new(
            self.settings.github_api_url()?,
            self.http.clone(),
            self.clock.clone(),
            Rc::new(access),
        ))
    }
}

fn token_refused() -> Error {
    Error::credential(
        "GITHUB_TOKEN",
        "was refused by GitHub. Unless GitHub is failing, it is mistyped, expired or revoked.",
    )
}

/// A token that cannot be renewed.
struct FixedToken {
    token: String,
    refusal: Error,
}

#[async_trait(?Send)]
impl Authorization for FixedToken {
    async fn token(&self) -> Result<String> {
        Ok(self.token.clone())
    }

    async fn renew(&self, _token: &str) -> Result<String> {
        Err(self.refusal.clone())
    }
}

/// Whose account a client uses.
#[derive(Clone)]
enum AccountOf {
    Known(Option<InstallationId>),
    /// To be asked of GitHub: a repository's own webhook does not name the installation.
    Of(RepoName),
}

impl AccountOf {
    fn of(repo: &Repo) -> Self {
        repo.installation.map_or_else(|| Self::Of(repo.name.clone()), |id| Self::Known(Some(id)))
    }
}

struct Bot {
    ctx: Ctx,
    priority: Priority,
    home: RefCell<AccountOf>,
    token: RefCell<Option<String>>,
}

impl Bot {
    async fn account(&self) -> Result<Address> {
        let home = self.home.borrow().clone();
        let installation = match home {
            AccountOf::Known(installation) => installation,
            AccountOf::Of(repo) => self.ctx.installation_of(&repo).await.map_err(Error::doubted)?,
        };
        self.home.replace(AccountOf::Known(installation));
        Ok(Address::Account(installation))
    }

    async fn fetch_token(&self, refused: Option<&str>) -> Result<String> {
        let account = self.account().await?;
        let Address::Account(Some(installation)) = account else { return Err(token_refused()) };
        let (ctx, refused) = (&self.ctx, refused.map(str::to_owned));
        let call = InstallationToken { refused: refused.clone(), is_for_task: ctx.task.is_some() };
        let ask = ctx.call(&account, &call);
        let token = ctx.recent.token.get(installation, ctx.now(), refused.as_ref(), ask).await?;
        self.token.replace(Some(token.clone()));
        Ok(token)
    }
}

#[async_trait(?Send)]
impl Authorization for Bot {
    async fn token(&self) -> Result<String> {
        let known = self.token.borrow().clone();
        match known {
            Some(token) => Ok(token),
            None => self.fetch_token(None).await,
        }
    }

    async fn renew(&self, token: &str) -> Result<String> {
        self.fetch_token(Some(token)).await
    }

    async fn pace(&self) -> Result<()> {
        // Jobs check this first and record what they would have written; this is the backstop.
        if self.ctx.settings.dry_run() {
            return Err(Error::setting("DRY_RUN", "is on, so nothing is written to GitHub."));
        }
        if !self.ctx.settings.write_interval()?.is_zero() {
            let task = self.ctx.task.as_ref().map(|task| task.name.clone());
            let reserve = ReserveWrite { priority: self.priority, task };
            let slot = self.ctx.call(&self.account().await?, &reserve).await?;
            self.ctx.clock.sleep(slot.since(self.ctx.now())).await;
        }
        Ok(())
    }

    async fn hold(&self, throttle: Throttle) -> Timestamp {
        // Our next step must ask for the token, to be told of the pause.
        self.ctx.recent.token.forget().await;
        // If this is lost, each of the others finds out with one refused request.
        let held = async { self.ctx.call(&self.account().await?, &HoldRequests(throttle)).await };
        held.await.unwrap_or(throttle.until)
    }

    /// A job's issue was there when its event came. Had it gone since, GitHub would answer 410 or
    /// 301, and a webhook would purge the job.
    fn doubts_not_found(&self, request: &Request) -> bool {
        let Some(task) = &self.ctx.task else { return false };
        let Address::Thread(thread) = &task.address else { return false };
        let issues = format!("/repos/{}/issues/", thread.repo.name);
        let Some((_, rest)) = request.path().split_once(&issues) else { return false };
        let is_own = |number: &str| number.parse() == Ok(thread.number);
        let is_early = task.failures < DOUBTED_TRIES;
        match (request.method, &rest.split('/').collect::<Vec<_>>()[..]) {
            (Method::Get, [number]) | (_, [number, "comments"]) => is_own(number),
            (Method::Patch, ["comments", _]) => is_early,
            (_, [number] | [number, _]) => is_own(number) && is_early,
            _ => false,
        }
    }
}
