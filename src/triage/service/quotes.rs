//! Tells an issue that a comment which we quote there has changed.

use serde::{Deserialize, Serialize};

use super::jobs::TakeTurns;
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::research::QuoteWithdrawn;
use crate::runtime::{Address, Job, Listener, Order, Step, Task};
use crate::settings::Settings;
use crate::triage::event::Trigger;

#[derive(Serialize, Deserialize)]
pub struct WithdrawQuote(QuoteWithdrawn);

impl Listener for WithdrawQuote {
    type Outcome = QuoteWithdrawn;

    fn on_outcome(outcome: &QuoteWithdrawn, _: &Settings) -> Option<Self> {
        Some(Self(outcome.clone()))
    }
}

impl Job for WithdrawQuote {
    const KIND: &str = "triage.withdraw_quote";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let QuoteWithdrawn { issue: number, url } = self.0;
        let thread = ThreadRef { repo: task.object.address.as_repo()?.clone(), number };
        let turn = TakeTurns::from(Trigger::QuoteWithdrawn(url));
        task.ctx().submit(Order::new(Address::Thread(thread), &turn)).await.map(|()| Step::Done)
    }
}
