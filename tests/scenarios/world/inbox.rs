//! The verbs of a maintainer at the inbox.

use concierge::inbox::action::InboxAction;
use concierge::inbox::entry::InboxEntry;
use concierge::inbox::service::{Press, Pressed, ShowEntry, survey};
use concierge::runtime::Address;
use serde_json::Value;

use super::{REPO, World, json_of};

impl World {
    /// The first page, as each entry's number and needs: `3 critical draft`.
    pub fn inbox(&self) -> Vec<String> {
        let page = json_of(&self.get(&format!("/repos/{REPO}/inbox")).body);
        let line = |entry: &Value| {
            let needs: Vec<_> = entry["needs"].as_object().unwrap().keys().cloned().collect();
            format!("{} {}", entry["number"], needs.join(" "))
        };
        page["entries"].as_array().unwrap_or_else(|| panic!("{page}")).iter().map(line).collect()
    }

    pub fn entry(&self, number: u32) -> InboxEntry {
        self.run(self.ctx().call(&Address::Thread(self.thread(number)), &ShowEntry)).unwrap()
    }

    /// Presses a button of the entry as it was `seen`. The error is the reason for a refusal.
    pub fn press_on(&self, seen: &InboxEntry, action: InboxAction) -> Result<(), String> {
        let shown = seen.draft.as_ref().map(|draft| InboxAction::Send(draft.text.clone()));
        let is_edited = shown.as_ref() != Some(&action);
        let press = Press { action, seen: seen.seen.clone(), is_edited, is_confirmed: false };
        match self.run(self.ctx().call(&Address::Thread(self.thread(seen.number)), &press)).unwrap()
        {
            Pressed::Taken(_) => Ok(()),
            Pressed::Refused(reason) | Pressed::Unconfirmed(reason) => Err(reason),
        }
    }

    #[track_caller]
    pub fn press(&self, number: u32, action: InboxAction) {
        self.press_on(&self.entry(number), action).unwrap();
        self.settle();
    }

    pub fn survey(&self) {
        self.run(survey(&self.ctx(), &self.repo())).unwrap();
        self.settle();
    }

    /// A page of the dashboard, without its tags.
    pub fn page(&self, path: &str) -> String {
        let html = String::from_utf8(self.get(&format!("/dashboard{path}")).body).unwrap();
        let texts = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1));
        texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}
