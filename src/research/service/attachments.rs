//! Fetches what people attach on GitHub.

use std::time::Duration;

use futures::future::join_all;
use url::Url;

use crate::ids::Repo;
use crate::ports::{Request, Response};
use crate::research::attachments::{
    AttachmentContent, ReadAttachment, Upload, excerpt, image_type, is_storage,
};
use crate::runtime::Ctx;

const MAX_ATTACHMENTS: usize = 3;
/// For each attachment: GitHub's address, and the storage that it redirects to.
const MAX_REQUESTS: usize = 2;
/// Of a longer text the start is read. A larger image is not used.
const MAX_BYTES: usize = 3 << 20;
const TIMEOUT: Duration = Duration::from_secs(5);

/// The first three of `urls` that are GitHub's attachments, less those that could not be read.
/// Never fails, and takes at most five seconds and six subrequests.
pub async fn read_attachments(
    ctx: &Ctx,
    repo: &Repo,
    urls: &[&str],
    wants_images: bool,
) -> Vec<ReadAttachment> {
    let Some(home) = ctx.settings.github_web_url().ok().and_then(|it| Url::parse(&it).ok()) else {
        return Vec::new();
    };
    let mut wanted: Vec<(&str, Url, Upload)> = Vec::new();
    for (text, url) in urls.iter().filter_map(|text| Some((*text, Url::parse(text).ok()?))) {
        let upload = Upload::at(&url, &home).filter(|it| wants_images || *it == Upload::File);
        if let Some(upload) = upload
            && wanted.iter().all(|(_, known, _)| *known != url)
        {
            wanted.push((text, url, upload));
        }
    }
    let read = async |(text, url, upload): (&str, Url, Upload)| {
        // A file's address can be guessed, so with our token anybody could read another
        // repository's files. An asset's address cannot.
        let mut token = None;
        if repo.private && upload == Upload::Asset && url.origin() == home.origin() {
            token = ctx.github(repo).ok()?.token().await.ok();
        }
        let response = ctx.within(TIMEOUT, fetch(ctx, url, &home, token)).await??;
        Some(ReadAttachment { url: text.to_owned(), content: content(response, wants_images)? })
    };
    join_all(wanted.into_iter().take(MAX_ATTACHMENTS).map(read))
        .await
        .into_iter()
        .flatten()
        .collect()
}

/// The `token` goes with the first request only.
async fn fetch(ctx: &Ctx, mut url: Url, home: &Url, mut token: Option<String>) -> Option<Response> {
    for _ in 0..MAX_REQUESTS {
        // One byte more shows that there is more.
        let mut request = Request::get(url.as_str())
            .header("user-agent", "concierge")
            .header("range", format!("bytes=0-{MAX_BYTES}"));
        if let Some(token) = token.take() {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = ctx.http.send(request, TIMEOUT).await.ok()?;
        if response.is_success() {
            return Some(response);
        }
        url = url.join(response.headers.get("location")?).ok().filter(|it| is_storage(it, home))?;
    }
    None
}

fn content(response: Response, wants_images: bool) -> Option<AttachmentContent> {
    // Where an attachment is out of reach, GitHub answers with its page for signing in.
    if response.headers.get("content-type").is_some_and(|it| it.starts_with("text/html")) {
        return None;
    }
    let (is_whole, mut bytes) = (response.body.len() <= MAX_BYTES, response.body);
    bytes.truncate(MAX_BYTES);
    match image_type(&bytes) {
        Some(media_type) if wants_images && is_whole => {
            Some(AttachmentContent::Image { media_type, bytes })
        }
        Some(_) => None,
        None => excerpt(&bytes, is_whole).map(AttachmentContent::Text),
    }
}
