//! What every feature runs on: routes, objects, their queues, and the accounts that write.
//!
//! [`App`] is handed a list of [`Feature`]s, and knows nothing else of them.

mod account;
mod address;
mod app;
mod call;
mod context;
mod db;
mod decoding;
pub mod events;
mod feature;
mod job;
mod object;
mod order;
mod outcome;
pub mod post_once;
mod purge;
mod queue;
mod recent;
mod recovery;
pub mod relatives;
mod relay;
pub mod router;
mod runner;
mod shared_reads;
mod vacancy;
mod wake;
mod webhook;
mod workers_ai;

pub use self::address::Address;
pub use self::app::App;
pub use self::call::{Call, CallKind};
pub use self::context::{Ctx, Pending, Ports};
pub use self::db::{Db, Json, Param, Schema, Storage};
pub use self::feature::Feature;
pub use self::job::{Job, JobKind, Step, Task};
pub use self::object::Object;
pub use self::order::{Disposition, Order};
pub use self::outcome::{Listener, ListenerKind};
pub use self::queue::{TaskId, TaskStatus, TaskSummary};
pub use self::router::{Access, Caller, Handler, Incoming, Route};
