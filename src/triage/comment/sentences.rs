//! The fixed sentences that a reporter reads, which a model may put into their language.

use strum::{EnumIter, IntoStaticStr};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Sentence {
    Asking,
    AskingAgain,
    HowToAnswer,
    HowToStop,
    LastRound,
    FromDocs,
    FromMaintainer,
    IfNoHelp,
    ReportedBefore,
    FixedAlready,
    IfDifferent,
    Briefing,
    Escalating,
    Stopping,
    Reminding,
    ClosingSoon,
    Closing,
    ReportPrivately,
    RevokeCredential,
}

impl Sentence {
    /// Markers hold a translation under this name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn english(self) -> &'static str {
        match self {
            Self::Asking => "Thanks for the report. A few details would help the maintainers:",
            Self::AskingAgain => "Thanks. A few more questions:",
            Self::HowToAnswer => "Reply here or edit the issue; \"I don't know\" is a fine answer.",
            Self::HowToStop => "`/stop` ends my questions.",
            Self::LastRound => "After this I hand over to the maintainers.",
            Self::FromDocs => "The documentation may answer this",
            Self::FromMaintainer => "A maintainer answered a similar issue",
            Self::IfNoHelp => "If that didn't help, say so and I'll take it from there.",
            Self::ReportedBefore => "This may have been reported before.",
            Self::FixedAlready => "This may have been fixed already.",
            Self::IfDifferent => "If yours is a different problem, say so and I'll take this back.",
            Self::Briefing => "Thanks. Here is what I have for the maintainers.",
            Self::Escalating => {
                "Thanks. I have no more questions, so I'm escalating this to the maintainers with \
                 what we have."
            }
            Self::Stopping => {
                "Understood, I won't ask you anything more here. `/diagnose` brings me back."
            }
            Self::Reminding => {
                "A reminder: this issue is waiting for your answer to the questions above."
            }
            Self::ClosingSoon => "Without one it will be closed, and an answer reopens it.",
            Self::ReportPrivately => {
                "This may describe a security vulnerability, and this issue is public. Please \
                 report it privately instead, and consider removing the details here."
            }
            Self::RevokeCredential => {
                "What you posted seems to hold a credential. If it is real, please revoke it now: \
                 an edit leaves it in the history and in the e-mails that have gone out."
            }
            Self::Closing => {
                "No answer has come, so I'm closing this for now. Answer in a comment, and it \
                 reopens."
            }
        }
    }
}
