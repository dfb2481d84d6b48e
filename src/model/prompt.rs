//! What we ask a model.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `OPENAI_MODEL`.
    Agent,
    /// `OPENAI_CRITIQUE_MODEL`, if set.
    Critic,
}

#[derive(Debug, Clone, Copy)]
pub struct Prompt<'a> {
    /// Names the schema: letters, digits and `_`.
    pub name: &'a str,
    pub role: Role,
    /// Static text. It goes first, so that it is cached.
    pub instructions: &'a str,
    pub input: &'a str,
    /// For the answer itself; a model that reasons gets more on top.
    pub max_output_tokens: u32,
}
