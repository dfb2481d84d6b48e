//! Reads the state of the .NET Support Concierge, so that a repository can move over in
//! mid-conversation. Its shape drifted over time, so each value is taken if it makes sense.

use serde::Deserialize;
use serde_json::Value;

use crate::ids::Login;
use crate::repository::taxonomy::{Category, Field};
use crate::text::redact::redact;
use crate::text::shorten;
use crate::time::Timestamp;
use crate::triage::conversation::{CasePacket, Conversation};
use crate::triage::stage::{ConversationState, Stage};
use crate::triage::state::State;

const MAX_VALUE_CHARS: usize = 500;

/// The single-user shape names nobody but `IssueAuthor`, and not always: its conversation may be
/// filed under the empty login. Findings are left behind, since no tool of ours returned them.
pub fn read(root: &Value) -> Option<State> {
    let issue_author = Login::new(root["IssueAuthor"].as_str().unwrap_or_default());
    let users = root["UserConversations"].as_object();
    let user_conversations = match users.filter(|users| !users.is_empty()) {
        Some(users) => (users.iter())
            .map(|(login, one)| Some((Login::new(login), conversation(one, root)?)))
            .collect::<Option<_>>()?,
        None if root["LoopCount"].is_u64() => {
            [(issue_author.clone(), conversation(root, root)?)].into()
        }
        None => users.map(|_| Default::default())?,
    };
    let mut packets = users.into_iter().flatten().map(|(_, one)| &one["CasePacket"]);
    Some(State {
        sequence: root["Sequence"].as_u64().unwrap_or(0),
        category: category(root)
            .or_else(|| category(&root["CasePacket"]))
            .or_else(|| packets.find_map(category)),
        is_actionable: root["IsActionable"] == true,
        last_updated: time(&root["LastUpdated"]).unwrap_or_default(),
        issue_author,
        user_conversations,
        ..State::default()
    })
}

fn conversation(value: &Value, root: &Value) -> Option<Conversation> {
    value.as_object()?;
    let loop_count = match &value["LoopCount"] {
        Value::Null => 0,
        count => count.as_u64()?.min(3) as u8,
    };
    // A `/stop` was recorded as finalized too, so none of these is asked anything more.
    let is_author = value["Username"].is_string() && value["Username"] == root["IssueAuthor"];
    let is_finalized = value["IsFinalized"] == true
        || value["IsOffTopicBlocked"] == true
        || (is_author && root["IsFinalized"] == true);
    let stage = match loop_count {
        _ if is_finalized => Stage::Closed,
        0 => Stage::Listening,
        _ => Stage::Asking,
    };
    let asked = value["AskedFields"].as_array().into_iter().flatten();
    let fields = value["CasePacket"]["Fields"].as_object().into_iter().flatten();
    let fields = fields.filter_map(|(name, value)| {
        let value = value.as_str().map(str::trim).filter(|value| !value.is_empty())?;
        Some((Field::parse(name)?, shorten(&redact(value), MAX_VALUE_CHARS).into_owned()))
    });
    Some(Conversation {
        loop_count,
        asked_fields: asked.filter_map(|name| Field::parse(name.as_str()?)).collect(),
        state: ConversationState::At(stage),
        round_limit: (value["IsExhausted"] == true).then_some(loop_count),
        finalized_at: time(&value["FinalizedAt"]),
        last_interaction: time(&value["LastInteraction"])
            .or_else(|| time(&root["LastUpdated"]))
            .unwrap_or_default(),
        case_packet: CasePacket { fields: fields.collect(), ..CasePacket::default() },
        ..Conversation::default()
    })
}

fn category(value: &Value) -> Option<Category> {
    Category::parse(value["Category"].as_str()?)
}

fn time(value: &Value) -> Option<Timestamp> {
    Timestamp::deserialize(value).ok()
}
