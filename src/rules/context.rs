//! What we had asked, and been told, when a comment was written.

use crate::repository::taxonomy::{Category, Checklist, Field, Known, Standing};

#[derive(Debug, Clone)]
pub struct Context {
    pub category: Category,
    /// The fields of our last questions to this person, in the order that we numbered them.
    pub asked: Vec<Field>,
    /// The fields of the rounds before. People answer late, and out of order.
    pub asked_earlier: Vec<Field>,
    /// What they had told us by then.
    pub known: Known,
    /// Our login, to tell a mention of us from one of a person.
    pub bot: String,
    /// The login of the author, to tell a request to them from one to a colleague.
    pub reporter: String,
    /// A person waits for the writer's answer to a question that is none of our fields.
    pub is_awaited: bool,
}

impl Context {
    /// After a first round of questions on a bug report that told us nothing.
    pub fn after(asked: &[Field]) -> Self {
        Self {
            category: Category::BugReport,
            asked: asked.to_vec(),
            asked_earlier: Vec::new(),
            known: Known::new(),
            bot: String::new(),
            reporter: String::new(),
            is_awaited: false,
        }
    }

    pub(super) fn has_given(&self, field: Field) -> bool {
        self.known.get(&field) == Some(&Standing::Given)
    }

    /// Whether we have asked for `field`, in any round, and still lack it.
    pub(super) fn is_open(&self, field: Field) -> bool {
        (self.asked.contains(&field) || self.asked_earlier.contains(&field))
            && !self.has_given(field)
    }

    /// Whether we have use for `field`, asked or not.
    pub(super) fn wants(&self, field: Field) -> bool {
        self.is_open(field)
            || (!self.known.contains_key(&field)
                && Checklist::of(self.category).item(field).is_some())
    }
}
