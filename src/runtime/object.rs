//! A Durable Object, as a feature sees it: an address and a database.

use std::rc::Rc;

use super::{Address, Ctx, Db, Schema, Storage};
use crate::error::Result;

#[derive(Clone)]
pub struct Object {
    pub ctx: Ctx,
    pub address: Address,
    pub(super) storage: Rc<Storage>,
    /// The storage's count when this invocation began.
    wipes: u32,
}

impl Object {
    pub(super) fn new(ctx: Ctx, address: Address, storage: Rc<Storage>) -> Self {
        let ctx = ctx.remembering(storage.recent.clone());
        Self { ctx, address, wipes: storage.wipes.get(), storage }
    }

    /// The result of `work`, or of work of the same `name` that another request began while this
    /// one waited. So it is as fresh as one's own, and a burst runs it once for all who wait.
    pub async fn share<T: Clone + 'static>(
        &self,
        name: &'static str,
        work: impl Future<Output = T>,
    ) -> T {
        self.reuse(name, |_| false, work).await
    }

    /// Like [`Self::share`], but also takes an earlier result that is still in memory and `will_do`.
    pub async fn reuse<T: Clone + 'static>(
        &self,
        name: &'static str,
        will_do: impl Fn(&T) -> bool,
        work: impl Future<Output = T>,
    ) -> T {
        self.storage.shared_reads.share(name, will_do, work).await
    }

    /// This object's database, with `schema` up to date.
    pub fn db(&self, schema: &Schema) -> Result<Db> {
        self.storage.open_since(self.wipes, schema)
    }
}
