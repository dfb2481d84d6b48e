//! Reads a pull request from GitHub, with what we know of our own answers to it.

use crate::error::Result;
use crate::github::pulls::PullData;
use crate::ids::Login;
use crate::review::{MarkedAnswer, Us};
use crate::runtime::{Ctx, Object};

/// Keeps the answers that wrote no comment. The feature that posts answers implements it.
pub trait AnswerLog: 'static {
    fn unposted(object: &Object) -> Result<Vec<MarkedAnswer>>;
}

/// The object's pull request, and whose markers to trust in it.
pub async fn gather<L: AnswerLog>(object: &Object) -> Result<(PullData, Us)> {
    let thread = object.address.as_thread()?;
    let mut us = us(&object.ctx, Some(object.ctx.bot_login().await?));
    let data = object.ctx.relayed().github(&thread.repo)?.pull_data(thread).await?;
    us.recorded = L::unposted(object)?;
    Ok((data, us))
}

pub(super) fn us(ctx: &Ctx, login: Option<Login>) -> Us {
    Us::new(login.into_iter().chain(ctx.settings.legacy_logins()))
}
