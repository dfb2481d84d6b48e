use concierge::ports::Response;
use concierge::research::AttachmentContent;
use concierge::research::service::read_attachments;

use super::asked;
use crate::world::{Fault, World};

const FILES: &str = "https://github.test/user-attachments/files/7";
const IMAGE: &str = "https://github.test/user-attachments/assets/1a-2b";
const STORAGE: &str = "https://media.github.test";

/// GitHub sends each request on to its storage, and that for `astray.log` to another host.
fn world() -> World {
    let world = World::new();
    world.serve(|request| {
        let name = request.path().rsplit('/').next()?;
        if request.url.starts_with("https://github.test/") {
            let host = if name == "astray.log" { "https://elsewhere.test" } else { STORAGE };
            return Some(Response::empty(302).header("location", format!("{host}/{name}")));
        }
        let body = match name {
            _ if !request.url.starts_with(STORAGE) => return None,
            "1a-2b" => b"\x89PNG\r\n".to_vec(),
            "run.log" => format!("token: ghp_{}\r\nError: locked", "a1b2".repeat(9)).into_bytes(),
            _ => return Some(Response::empty(404)),
        };
        Some(Response::new(200, "application/octet-stream", body))
    });
    world
}

fn read(world: &World, urls: &[&str], wants_images: bool) -> Vec<AttachmentContent> {
    let read = world.run(read_attachments(&world.ctx(), &world.repo(), urls, wants_images));
    read.into_iter().map(|attachment| attachment.content).collect()
}

#[test]
fn a_log_is_read_once_and_redacted_and_an_image_only_if_it_is_wanted() {
    let (world, log) = (world(), format!("{FILES}/run.log"));
    let [AttachmentContent::Text(text)] = &read(&world, &[IMAGE, &log, &log], false)[..] else {
        unreachable!()
    };
    assert!(text.ends_with("\nError: locked") && !text.contains("a1b2"), "{text}");
    assert_eq!(asked(&world, "").len(), 2);
    let images = read(&world, &[IMAGE], true);
    assert!(matches!(images[..], [AttachmentContent::Image { media_type: "image/png", .. }]));
}

#[test]
fn another_host_is_never_asked_and_a_failure_costs_only_its_attachment() {
    let world = world();
    world.faults(|request| request.url.ends_with("slow.log").then_some(Fault::Hang));
    let [astray, slow, log] = ["astray", "slow", "run"].map(|name| format!("{FILES}/{name}.log"));
    let urls = [
        "https://elsewhere.test/user-attachments/files/7/run.log",
        "no address",
        &astray,
        &slow,
        &log,
    ];
    assert_eq!(read(&world, &urls, true).len(), 1);
    assert_eq!(asked(&world, "elsewhere"), [""; 0]);
}

#[test]
fn the_token_goes_only_to_a_private_repositorys_image_and_never_past_a_redirect() {
    for is_private in [false, true] {
        let world = world();
        world.github().private = is_private;
        read(&world, &[IMAGE, &format!("{FILES}/run.log")], true);
        let requests = world.exchanges().into_iter().map(|exchange| exchange.request);
        let with_token = requests
            .filter(|it| !it.url.contains("api.") && it.headers.get("authorization").is_some());
        let urls: Vec<_> = with_token.map(|request| request.url).collect();
        assert_eq!(urls, Vec::from_iter(is_private.then_some(IMAGE)));
    }
}
