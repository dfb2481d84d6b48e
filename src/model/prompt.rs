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
    pub instructions: &'a str,
    pub input: &'a str,
    /// Shown after the input. Left out unless `Model::takes_images`.
    pub images: &'a [Image],
    /// For the answer itself; a model that reasons gets more on top.
    pub max_output_tokens: u32,
}

#[derive(Debug, Clone)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    pub bytes: Vec<u8>,
}
