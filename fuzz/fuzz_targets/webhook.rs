//! Any body, under any event's name, is sorted or refused without a panic. Mending JSON changes
//! none that was readable.

#![no_main]

use concierge::APP;
use concierge::github::webhook::Event;
use concierge::text::mend_surrogates;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    if let Ok(mut event) = Event::parse("", "1", body) {
        for feature in APP.features() {
            for name in feature.events {
                event.name = (*name).into();
                (feature.on_event)(&event);
            }
        }
    }
    let text = String::from_utf8_lossy(body);
    let mended = mend_surrogates(&text);
    assert!(mended == text || serde_json::from_str::<Value>(&text).is_err());
});
