//! The prompt as one collapsed comment on its pull request.

use super::prompt::Cut;
use crate::review::marker::{PROMPT_V1, write_options};
use crate::review::report::ReviewReport;
use crate::text::inert;

impl ReviewReport {
    /// At most `max_bytes` long. If findings have to go, the comment says how many, and that the
    /// request `route` with the query `options` gives them all.
    pub fn comment(&self, max_bytes: usize, route: &str, options: &str) -> String {
        let whole =
            &if options.is_empty() { route.to_owned() } else { format!("{route}?{options}") };
        let comment = self.collapse(None, options);
        if comment.len() <= max_bytes {
            return comment;
        }
        let cut = |keep| self.collapse(Some(Cut { keep, whole }), options);
        // No finding takes fewer than a hundred bytes.
        let counts: Vec<usize> = (1..=self.listed.len().min(max_bytes / 100)).collect();
        cut(counts.partition_point(|&keep| cut(keep).len() <= max_bytes))
    }

    fn collapse(&self, cut: Option<Cut<'_>>, options: &str) -> String {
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
        for remark in &self.remarks {
            comment.extend(["\n\n", &inert::inline(remark)]);
        }
        let kept = if options.is_empty() { String::new() } else { write_options(options) + "\n" };
        comment + "\n\n" + &kept + PROMPT_V1
    }
}
