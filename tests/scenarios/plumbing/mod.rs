//! The parts that every feature stands on.

mod client;
mod model;
mod not_found;
mod profile;
mod queue;
mod recovery;
mod simulation;
mod upgrade;

use std::collections::BTreeSet;

use concierge::APP;

#[test]
fn no_two_features_claim_one_name() {
    let mut names = BTreeSet::new();
    for feature in APP.features() {
        let routes =
            feature.routes.iter().map(|route| format!("{} {}", route.method, route.pattern));
        let calls = feature.calls.iter().map(|call| format!("call {}", call.name));
        for name in
            routes.chain(calls).chain(feature.jobs.iter().map(|job| format!("job {}", job.kind)))
        {
            assert!(names.insert(name.clone()), "{name}");
        }
    }
}
