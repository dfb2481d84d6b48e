//! What a heading, a label or a quoted question asks for.

use super::environment;
use super::words::{Phrases, Words};
use crate::repository::taxonomy::Field;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Field(Field),
    /// The report in the writer's own words.
    Description,
    /// Versions and platforms, all together.
    Environment,
    /// Bug, feature or question.
    Kind,
    /// A box to tick or a yes-or-no question, which says nothing about the issue.
    Formality,
}

impl Topic {
    /// Whether the answer is a line at most, and not a story.
    pub fn is_short(self) -> bool {
        match self {
            Self::Field(field) => field.is_environment() || field == Field::InstallationMethod,
            Self::Kind => true,
            Self::Description | Self::Environment | Self::Formality => false,
        }
    }
}

const fn field(field: Field, phrases: &'static str) -> (Topic, Phrases) {
    (Topic::Field(field), Phrases(phrases))
}

/// The first match wins, so the specific comes before the general.
const TOPICS: &[(Topic, Phrases)] = &[
    (
        Topic::Kind,
        Phrases(
            "^type$, ^kind$, ^category$, issue type, type of issue, kind of issue, report type, submitting a",
        ),
    ),
    field(Field::ErrorMessage, "an error message, the first error, what error, shows an error"),
    field(Field::UseCase, "related to a problem"),
    field(Field::Frequency, "how often, ^frequency, reproducibility"),
    field(Field::Onset, "when did it start, when did this start, last working, last known working"),
    field(
        Field::InstallationMethod,
        "how did you install, how do you install, how are you installing, you obtain",
    ),
    (
        Topic::Formality,
        Phrases(
            "checklist, code of conduct, prerequisites, ^terms, existing issue*, ^have you, ^did you, ^are you willing, \
         ^does this, ^is this a, ^can you reproduce, contribut*, validations, submission, confirm*",
        ),
    ),
    field(
        Field::StepsToReproduce,
        "reproduc*, repro, replicate, ^steps, ^str$, what did you do, test case, minimal example, \
        code sample, sample code, example code, code snippet, code example, ^code$, playground, reproduzier*, reproduz*, \
        reprodui*, riprodu*, pasos, passos, étapes, schritte, шаги, воспроизв*, 复现, 重现, 再現, 재현",
    ),
    field(Field::Alternatives, "alternative*, workaround*, alternativa*"),
    field(
        Field::ProposedSolution,
        "solution youd like, solution you would like, propos*, describe the feature, feature description, \
        desired solution, like it to work, would you like, ^feature request$, ^feature$, ^solution$, ^suggestion$, ^idea$",
    ),
    field(
        Field::UseCase,
        "use case*, usecase*, motivation*, what problem, problem statement, rationale, ^why, benefit*, motivación",
    ),
    field(
        Field::ActualBehavior,
        "actual*, current behavio*, current result, observed, what happen*, what went wrong, see instead, \
        goes wrong, atual, actuel, tatsächlich*, фактическ*, 实际, 実際, 실제",
    ),
    field(
        Field::ExpectedBehavior,
        "expect*, desired, should happen, should have happened, esperad*, attendu, erwartet*, \
        ожидаем*, 预期, 期望, 期待, 예상",
    ),
    field(
        Field::StackTrace,
        "stack, stacktrace, traceback, backtrace, log, logs, ^output$, console output, 日志, ログ",
    ),
    field(
        Field::ErrorMessage,
        "error*, exception, fehlermeldung, erreur, erro, ошибк*, 错误, 报错, エラー",
    ),
    field(Field::Attempts, "tried, attempts"),
    field(Field::SuggestedChange, "suggested fix, suggested change, should it say, correction"),
    field(Field::DocProblem, "missing or unclear, documentation issue, documentation problem"),
    field(
        Field::DocLocation,
        "^page, which page, ^location, documentation link, documentation url, docs link, docs page, affected page*",
    ),
    field(
        Field::Dependencies,
        "dependencies, which packages, installed packages, package json, requirements txt",
    ),
    field(
        Field::Configuration,
        "config, configuration, settings, build options, konfiguration, configuración, 配置, 設定",
    ),
    field(Field::BuildCommand, "command"),
    (Topic::Environment, Phrases("versions")),
    field(
        Field::OperatingSystem,
        "operating system*, os, platform*, distro, distribution, betriebssystem, sistema operativo, \
        sistema operacional, dexploitation, ос, 操作系统, 운영체제",
    ),
    field(
        Field::RuntimeVersion,
        "runtime, browser*, compiler, toolchain, navegador, navigateur, 浏览器",
    ),
    field(
        Field::Version,
        "version, ^commit, ^release$, versión, versão, versione, wersja, версия, 版本, バージョン, 버전",
    ),
    field(
        Field::InstallationMethod,
        "installation method, install method, installed from, installed via",
    ),
    (
        Topic::Environment,
        Phrases(
            "environment, system, ^env$, specifications, ^desktop, ^smartphone, device, ^setup$, entorno, ambiente, \
         environnement, umgebung, окружение, 环境, 環境, 환경",
        ),
    ),
    field(Field::Goal, "^question$, your question, trying to do, ^goal$"),
    (
        Topic::Description,
        Phrases(
            "descri*, summary, overview, ^problem, the problem, ^issue$, the issue, ^bug, details, context, background, \
         beschreibung, описание, 描述, 概要, 설명",
        ),
    ),
];

pub fn topic(label: &str) -> Option<Topic> {
    let words = Words::of(&label.replace('_', " "));
    if words.has(Phrases("feature")) && words.has(Phrases("bug")) {
        return Some(Topic::Kind);
    }
    let (topic, _) = TOPICS.iter().find(|(_, phrases)| words.has(*phrases))?;
    let names = |test: fn(&str) -> bool| words.text().split(' ').any(test);
    Some(match topic {
        Topic::Field(Field::Version) if names(environment::is_system) => {
            Topic::Field(Field::OperatingSystem)
        }
        Topic::Field(Field::Version) if names(environment::is_runtime) => {
            Topic::Field(Field::RuntimeVersion)
        }
        Topic::Field(Field::Version | Field::OperatingSystem)
            if words.has(Phrases("information, info")) =>
        {
            Topic::Environment
        }
        _ => *topic,
    })
}
