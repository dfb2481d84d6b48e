//! The prompt as one collapsed comment on its pull request.

use super::prompt::Cut;
use crate::review::marker::PROMPT_V1;
use crate::review::report::ReviewReport;
use crate::text::inert;

impl ReviewReport<'_> {
    /// At most `max_bytes` long. If findings have to go, the comment says how many, and that the
    /// request `whole` gives them all.
    pub fn comment(&self, max_bytes: usize, whole: &str) -> String {
        let comment = self.collapse(None);
        if comment.len() <= max_bytes {
            return comment;
        }
        let cut = |keep| self.collapse(Some(Cut { keep, whole }));
        // No finding takes fewer than a hundred bytes.
        let counts: Vec<usize> = (1..=self.listed.len().min(max_bytes / 100)).collect();
        cut(counts.partition_point(|&keep| cut(keep).len() <= max_bytes))
    }

    fn collapse(&self, cut: Option<Cut<'_>>) -> String {
        let open = self.listed.len();
        let plural = if open == 1 { "" } else { "s" };
        // In a fence, the reviewers' words mention nobody and forge no marker.
        let prompt = inert::fenced("markdown", self.write_prompt(cut).trim_end());
        let mut comment = format!(
            "<details>\n<summary>Prompt for a coding agent: {open} open finding{plural}</summary>\n\n\
             {}\n\n</details>",
            prompt.trim_end()
        );
        if let Some(Cut { keep, whole }) = cut {
            comment.push_str(&format!(
                "\n\nThe prompt is too long for a comment, so {} of its {open} findings are left \
                 out, the least important first. {} on this bot's API gives the whole.",
                open - keep,
                inert::code(whole)
            ));
        }
        comment + "\n\n" + PROMPT_V1
    }
}
