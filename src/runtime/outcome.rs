//! Lets a feature announce what came of its work, without knowing who listens.

use std::any::Any;

use super::{Address, Job, Object, Order};
use crate::error::Result;
use crate::settings::Settings;

/// A job that follows from another feature's outcome, in the object that announced it. It has its
/// own lane and retries, so its failure holds up neither the announcer nor another listener.
pub trait Listener: Job {
    type Outcome: 'static;

    /// `None` where there is nothing to do, which costs nothing.
    fn on_outcome(outcome: &Self::Outcome, settings: &Settings) -> Option<Self>;
}

/// A [`Listener`] in a feature's list.
pub struct ListenerKind {
    pub(super) order: fn(&dyn Any, &Address, &Settings) -> Option<Order>,
}

impl ListenerKind {
    pub const fn of<L: Listener>() -> Self {
        Self {
            order: |outcome, address, settings| {
                let job = L::on_outcome(outcome.downcast_ref()?, settings)?;
                Some(Order::new(address.clone(), &job))
            },
        }
    }
}

impl Object {
    /// Queues the job of each listener, in one commit with the statements just before.
    pub async fn announce(&self, outcome: &impl Any) -> Result<()> {
        let orders = self.ctx.registry.on_outcome(outcome, &self.address, &self.ctx.settings);
        if !orders.is_empty() {
            self.enqueue_all(&orders).await?;
        }
        Ok(())
    }
}
