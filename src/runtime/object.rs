//! A Durable Object, as a feature sees it: an address and a database.

use std::rc::Rc;

use super::{Address, Ctx, Db, Schema, Storage};
use crate::error::Result;

#[derive(Clone)]
pub struct Object {
    pub ctx: Ctx,
    pub address: Address,
    pub(super) storage: Rc<Storage>,
}

impl Object {
    /// This object's database, with `schema` up to date.
    pub fn db(&self, schema: &Schema) -> Result<Db> {
        self.storage.open(schema)
    }
}
