//! Takes the form of the inbox or of a conversation: keeps each edited draft, then does what the
//! one pressed button says.

use maud::{Render, html};
use serde::{Deserialize, Serialize};

use crate::dashboard::form::PageRequest;
use crate::dashboard::format::sentence;
use crate::dashboard::layout::{HtmlPage, NextPage, post_form, resent, typed_texts};
use crate::dashboard::paths::is_our_page;
use crate::dashboard::scope::find_repo;
use crate::error::{Error, Result};
use crate::ids::{RepoName, ThreadRef};
use crate::inbox::action::InboxAction;
use crate::inbox::service::{Press, Pressed, survey};
use crate::runtime::events::RetryTask;
use crate::runtime::{Address, Ctx};
use crate::text::parse_json;
use crate::triage::service::reword_draft;

/// A button's value.
#[derive(Serialize, Deserialize)]
pub struct Button {
    pub repo: RepoName,
    pub number: u32,
    pub seen: String,
    pub action: InboxAction,
    /// Of its entry on the page.
    pub position: usize,
}

impl Render for Button {
    fn render_to(&self, html: &mut String) {
        serde_json::to_string(self).unwrap_or_default().render_to(html);
    }
}

pub async fn take(ctx: &Ctx, request: &PageRequest) -> Result<NextPage> {
    let PageRequest { form, target, .. } = request;
    let thread = async |repo: &RepoName, number| {
        Ok::<_, Error>(ThreadRef { repo: find_repo(ctx, repo).await?, number })
    };
    let mut button: Option<Button> =
        form.optional::<String>("do")?.map(|it| parse_json(&it)).transpose()?;
    for draft in form.drafts() {
        let own = button.as_mut().filter(|it| it.repo == draft.repo && it.number == draft.number);
        if draft.is_edited && !draft.text.trim().is_empty() {
            let at = thread(&draft.repo, draft.number).await?;
            let kept = reword_draft(ctx, &at, draft.reply, draft.text).await;
            // For the pressed entry, the press itself gives the better reason.
            if own.is_none() {
                kept?;
            }
        }
        if let Some(Button { action: InboxAction::Send(text), .. }) = own {
            draft.text.clone_into(text);
        }
    }
    if let Some(button) = button {
        return press(ctx, request, &thread(&button.repo, button.number).await?, button).await;
    }
    if let Some(repo) = form.optional("survey")? {
        survey(ctx, &find_repo(ctx, &repo).await?).await?;
    } else if let Some(task) = form.optional("task")? {
        let issue = thread(&form.parse("repo")?, form.parse("number")?).await?;
        ctx.call(&Address::Thread(issue), &RetryTask(task)).await?;
    }
    let next = Some(form.get("go")).filter(|path| is_our_page(path));
    Ok(NextPage::SeeOther(next.unwrap_or(target).to_owned()))
}

async fn press(
    ctx: &Ctx,
    PageRequest { form, csrf, target }: &PageRequest,
    thread: &ThreadRef,
    Button { seen, action, position, .. }: Button,
) -> Result<NextPage> {
    let name = action.name();
    let press = Press { action, seen, is_confirmed: !form.get("confirmed").is_empty() };
    let page = match ctx.call(&Address::thread(thread), &press).await? {
        Pressed::Taken(after) => {
            let (repo, number) = (&thread.repo.name, thread.number);
            let joint = if target.contains('?') { '&' } else { '?' };
            let query = format!("in={repo}&on={number}&after={after}&position={position}");
            return Ok(NextPage::SeeOther(format!("{target}{joint}{query}#outcome")));
        }
        Pressed::Refused(reason) => {
            let body = html! {
                p.notice.bad role="alert" { (sentence(&format!("“{name}” was not done on {thread}: {reason}."))) }
                (typed_texts(form))
                p { a href=(target) { "See it as it is now" } }
            };
            HtmlPage { status: 409, ..HtmlPage::new("Nothing was written", "", body) }
        }
        Pressed::Unconfirmed(exposure) => {
            let fields = html! {
                p.notice.warn role="alert" { (thread) " may report a vulnerability. " (exposure) }
                (resent(form))
                p.buttons { a href=(target) autofocus { "Cancel" } button name="confirmed" value="yes" { (name) " anyway" } }
            };
            HtmlPage::new(
                "This report is confidential",
                "",
                html! { div.card { (post_form(target, csrf, fields)) } },
            )
        }
    };
    Ok(NextPage::Show(page))
}
