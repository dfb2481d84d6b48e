//! Takes a page's form: keeps each edited draft, then does what the one pressed button says.

use maud::html;

use super::form::{Button, PageRequest};
use super::format::sentence;
use super::layout::{HtmlPage, Rendered, page_form, resent, typed_texts};
use super::paths::is_our_page;
use super::scope::{find_issue, find_repo};
use crate::error::{Error, Result, optional};
use crate::inbox::action::InboxAction;
use crate::inbox::service::{Press, Pressed, survey};
use crate::ports::encode_component;
use crate::runtime::events::{RetryParked, RetryTask};
use crate::runtime::{Address, Ctx};
use crate::text::parse_json;
use crate::triage::service::reword_draft;

pub async fn take(ctx: &Ctx, request: &PageRequest) -> Result<Rendered> {
    let button: Button = parse_json(&request.form.parse::<String>("do")?)?;
    for draft in request.form.drafts().filter(|it| it.is_edited && !it.text.trim().is_empty()) {
        let thread = find_issue(ctx, draft.issue).await?;
        let kept = reword_draft(ctx, &thread, draft.reply, draft.text).await;
        // For the pressed entry, the press itself gives the better reason.
        if !matches!(&button, Button::Entry { issue, .. } if issue == draft.issue) {
            kept?;
        }
    }
    match button {
        Button::Entry { issue, seen, action, position } => {
            let is_confirmed = !request.form.get("confirmed").is_empty();
            let is_edited = request.form.drafts().any(|it| it.issue == issue && it.is_edited);
            let pressed = Press { action, seen, is_edited, is_confirmed };
            return press(ctx, request, &issue, pressed, position).await;
        }
        Button::Go(path) if is_our_page(&path) => return Ok(Rendered::SeeOther(path)),
        Button::Go(_) => return Err(Error::Invalid("That is no page of the dashboard.".into())),
        Button::Survey(repo) => survey(ctx, &find_repo(ctx, &repo).await?).await?,
        Button::Retry(queue, ids) => {
            for id in ids.iter().flat_map(|id| id.parse()) {
                // A job that is gone has been done meanwhile.
                optional(ctx.call(&queue, &RetryTask(id)).await)?;
            }
        }
        Button::RetryParked(queues) => {
            for queue in &queues {
                ctx.call(queue, &RetryParked).await?;
            }
        }
    }
    Ok(Rendered::SeeOther(request.after("queued")))
}

async fn press(
    ctx: &Ctx,
    request: &PageRequest,
    issue: &str,
    mut press: Press,
    position: usize,
) -> Result<Rendered> {
    let (form, name) = (&request.form, press.action.name());
    if let InboxAction::Send(text) = &mut press.action {
        text.extend(form.drafts().find(|draft| draft.issue == issue).map(|draft| draft.text));
    }
    let page = match ctx.call(&Address::Thread(find_issue(ctx, issue).await?), &press).await? {
        Pressed::Taken(run) => {
            let done = format!("{}&after={run}&position={position}", encode_component(issue));
            return Ok(Rendered::SeeOther(request.after(&done)));
        }
        Pressed::Refused(reason) => {
            let body = html! {
                p.notice.bad role="alert" { (sentence(&format!("“{name}” was not done on {issue}: {reason}."))) }
                (typed_texts(form))
                p { a href=(request.here()) autofocus { "See it as it is now" } }
            };
            HtmlPage { status: 409, ..HtmlPage::new("Nothing was written", "", body) }
        }
        Pressed::Unconfirmed(exposure) => {
            let fields = html! {
                p.notice.warn role="alert" { (issue) " may report a vulnerability. " (exposure) }
                (resent(form))
                p.buttons { a href=(request.here()) autofocus { "Cancel" } button name="confirmed" value="yes" { (name) " anyway" } }
            };
            HtmlPage::new("This report is confidential", "", page_form(request, fields))
        }
    };
    Ok(page.render(request))
}
