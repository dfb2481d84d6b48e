//! No comment makes the marker's reader panic, and whatever state it reads can be written again
//! within GitHub's limit and read back.

#![no_main]

use concierge::text::BODY_LIMIT;
use concierge::triage::marker;
use concierge::triage::reply::{Message, Reply};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let enveloped = format!("<!-- supportbot_state:{text} -->");
    for body in [text, &enveloped] {
        let Some(Ok(mut state)) = marker::find(body).map(|marked| marked.state()) else { continue };
        state.reply = Some(Reply::new(1, "reporter".into(), Message::Stopped));
        let written = marker::append(text, &state);
        assert!(written.len() <= BODY_LIMIT);
        let read = marker::find(&written).unwrap().state().unwrap();
        assert_eq!((read.sequence, read.reply), (state.sequence, state.reply));
    }
});
