//! The wording that tells one kind of issue from another. It is general language: nothing here
//! names a project or copies its template.

use super::words::Phrases;
use crate::repository::taxonomy::{Category, Kind};

/// Phrases that speak for a kind, with their weight in a title and in a body.
pub struct Cue {
    pub kind: Kind,
    pub in_title: u8,
    pub in_body: u8,
    pub phrases: Phrases,
}

const fn cue(kind: Kind, in_title: u8, in_body: u8, phrases: Phrases) -> Cue {
    Cue { kind, in_title, in_body, phrases }
}

pub const CUES: &[Cue] = &[
    cue(Kind::Bug, 4, 2, CRASHES),
    cue(Kind::Bug, 3, 1, SYMPTOMS),
    cue(Kind::Bug, 2, 1, FAILURES),
    cue(Kind::Bug, 4, 2, REGRESSIONS),
    cue(
        Kind::Bug,
        1,
        1,
        Phrases("after i, every time, suddenly, randomly, sometimes, intermittent*, keeps"),
    ),
    cue(Kind::Bug, 4, 0, Phrases("^fix*, fix, fixed, fixes, hotfix, bugfix, bug")),
    cue(
        Kind::Feature,
        5,
        5,
        Phrases(
            "would be nice, would be great, would be useful, would be helpful, would be good, would be cool, would be awesome, \
         would be better, would be convenient, would be handy, itd be, nice to have, would love, possible to add, possible to support, please add, \
         i propose, i suggest, could you add, can you add, can we add, could we add, me gustaría, sería útil, sería genial, \
         seria útil, seria bom, gostaria, serait bien, serait utile, jaimerais, wäre schön, wäre toll, wäre hilfreich, \
         было бы, добавьте, 希望, 建议, 欲しい, ほしい, 좋겠",
        ),
    ),
    cue(
        Kind::Feature,
        3,
        2,
        Phrases(
            "id like, would like, we should, we could, we can, should be able, should support, should have, could we, can we, \
         would allow, would make, would help, would be, use case, ability to, option to, an option, a setting, a way to, \
         support for, proposal, propos*, suggestion, enhancement, new feature, this feature, any plan*, i want to be able",
        ),
    ),
    cue(
        Kind::Feature,
        1,
        1,
        Phrases(
            "currently, useful, nice, better, easier, feature, support, implement*, add, adds, added",
        ),
    ),
    cue(Kind::Feature, 6, 1, Phrases(REQUEST_VERBS)),
    cue(
        Kind::Feature,
        3,
        0,
        Phrases(
            "support, supports, supporting, add, allow, should, improve*, implement*, more, better, 支持, 添加, 追加",
        ),
    ),
    cue(
        Kind::Question,
        7,
        3,
        Phrases(
            "how to, how do i, how can i, how do you, how do we, how can we, how should i, how would i, how does, ^question*, \
         have a question, question about, cómo, como faço, como posso, comment faire, comment puis, wie kann, \
         wie konfiguriere, как, 如何, 怎么, 请问, 方法, どうすれば, 어떻게",
        ),
    ),
    cue(Kind::Question, 4, 0, Phrases(QUESTION_OPENINGS)),
    cue(
        Kind::Question,
        4,
        2,
        Phrases(
            "is there a way, is there any way, wondering, confused, dont understand, understanding, explain, the difference, \
         best way, best practice*, recommended way, right way, like to know, want to know, not clear",
        ),
    ),
    cue(
        Kind::Question,
        1,
        0,
        Phrases("^cant, ^cannot, ^can not, ^unable, i, my, ^using, ^running"),
    ),
    cue(Kind::Question, 3, 1, Phrases("?")),
    cue(
        Kind::Question,
        2,
        2,
        Phrases(
            "im trying, am trying, was trying, i want to, i need to, i followed, my code, my project, my program, i cant, \
        im unable, am unable, no idea",
        ),
    ),
    cue(
        Kind::Docs,
        7,
        1,
        Phrases(
            "readme, documentation, docs, doc, docstring*, doc comment*, typo, typos, undocumented, ^document, broken link, dead link, tutorial, \
         guide, changelog, documentación, documentação, dokumentation, документаци*, 文档, ドキュメント, 문서",
        ),
    ),
    cue(
        Kind::Docs,
        3,
        3,
        Phrases(
            "docs say, documentation says, readme says, guide says, typo, misspel*, not documented, should be documented, \
         link is broken, link is dead, broken link, dead link, outdated, update the docs, update the documentation",
        ),
    ),
];

/// These ask for help, unless a failure is all that they come with.
pub const PLEAS: Cue = cue(
    Kind::Question,
    3,
    3,
    Phrases(
        "help me, help us, your help, some idea*, any way to, please help, any help, need help, ^help, any idea*, any advice, any suggestion*, any hint*, anyone, anybody, \
         someone, doing wrong, am i missing, did i miss, what should i, im new, am new, beginner, newbie, in advance, \
         tell me, guide me, appreciated",
    ),
);

/// After these, a title's first word is a name and no order: "Add button is broken".
pub const NO_REQUEST: Phrases = Phrases(
    "is broken, are broken, broken$, does nothing, doesnt work, does not work, not working, crashes, fails, \
 documentation, docs, readme",
);

pub const ENGLISH: Phrases = Phrases("the, to, of, and, is, it, this, for, with, be, from, that");
pub const ASKS: Phrases = Phrases("?, help, how to, how can, how do");
pub const PERSONAL: Phrases = Phrases(
    "hi, hello, hey, thanks, thank you, my, i am, im, tried, i get, i got, getting, solve, solution, i installed, help",
);

pub const QUESTION_OPENINGS: &str = "^how, ^what, ^whats, ^why, ^where, ^which, ^is there, ^is it, ^is this, ^are there, \
    ^does it, ^does this, ^does anyone, ^do i, ^do you, ^can i, ^should i, ^am i, ^when will";

/// An order at the start of a title asks for a change.
const REQUEST_VERBS: &str = "^add, ^added, ^adding, ^allow, ^support, ^implement, ^provide, ^enable, ^expose, ^make, ^introduce, \
    ^improve, ^enhance, ^extend, ^include, ^create, ^offer, ^let, ^use a, ^use the, ^show, ^display, ^consider, ^remove, ^replace, ^rename, \
    ^deprecate, ^drop, ^move, ^migrate, ^switch, ^upgrade, ^refactor, ^simplify, ^reduce, ^optimize, ^speed up, ^adopt, \
    ^integrate, ^accept, ^pass, ^return, ^warn, ^give, ^modify, ^change, ^apply, ^render, ^avoid, ^update, ^have, ^ability, ^option, ^please, ^añadir, ^agregar, ^adicionar, \
    ^permitir, ^ajouter, ^добавить";

pub const CRASHES: Phrases = Phrases(
    "crash*, segfault*, segmentation fault, panic*, abort*, core dump*, unhandled, uncaught, exception, \
     out of memory, stürzt, absturz, se cierra, plante, trava, падает, вылетает, 崩溃, 闪退, クラッシュ, 落ち",
);

/// What a person sees go wrong, as opposed to only that something does.
pub const SYMPTOMS: Phrases = Phrases(
    "crash*, segfault*, panic*, hang, hangs, hanging, freez*, frozen, stuck, deadlock*, leak*, flicker*, blank, disappear*, \
     overflows, buffer overflow, integer overflow, corrupt*, truncates, is truncated, garbled, ignored, ignores, overlap*, misaligned, cut off, times out, timed out, \
     nothing happens, does nothing, no effect, returns nothing, shows nothing, is black, black screen, \
     white screen, cuts out, high cpu, high memory, 100 cpu, infinite loop, deleted all, deleted my, lost all, data loss, wiped, twice, duplicated, stürzt, se cierra, se bloquea, plante, trava, \
     падает, зависает, 崩溃, 闪退, 卡死, クラッシュ",
);

pub const TRIED: Phrases = Phrases(
    "i tried, ive tried, have tried, already tried, also tried, we tried, ^tried, reinstall*, i checked, i restarted, i cleared",
);

/// A failure as it is told, and not as a topic: "it crashes", but not "how to handle errors".
pub const TROUBLE: Phrases = Phrases(
    "crashes, crashed, crashing, segfaults, freezes, hangs, not working, doesnt work, does not work, stopped working, it fails, \
     it failed, fails with, failed with, keeps failing, is broken, get an error, getting an error, got an error, gives an error, \
     gives me an error, shows an error, throws an error, nothing happens",
);

/// How someone says what they saw, whether or not it sounds wrong.
pub const OBSERVATIONS: Phrases = Phrases(
    "i see, i get, shows, appears, displays, returns, prints, stays, goes, turns, takes, empty, instead, nothing, never, but",
);

pub const FAILURES: Phrases = Phrases(
    "fail*, error*, broken, breaks, broke, wrong, wrongly, incorrect*, unexpected*, invalid, missing, not work*, doesnt, does not, \
     isnt, is not, wont, cannot, cant, unable, throws, instead of, inconsisten*, mismatch*, conflict*, nothing works, flaky, warning*, no funciona, falla, \
     não funciona, erro, falha, fonctionne pas, marche pas, erreur, funktioniert nicht, fehler*, не работает, ошибк*, 错误, 报错, \
     失败, 无法, エラー, できない, 오류",
);

/// Too common to speak for a bug, but enough to show that all is not well.
pub const MISGIVINGS: Phrases = Phrases(
    "not, no, never, dont, didnt, but, only, too, problem*, issue, bug, weird, strange, odd, when, after, since, suddenly, anymore, empty, slow, stop*, lost, gone, off, keeps, high, lag*, exits, rejects",
);

pub const REGRESSIONS: Phrases = Phrases(
    "regression, used to work, no longer, stopped working, worked before, worked in, worked fine, after upgrading, after updating, \
     after the update, since upgrading, since updating, since the update, bisect*",
);

/// What people call each kind, in a label, a title's tag or a form's dropdown.
pub const KIND_NAMES: &[(Kind, Phrases)] = &[
    (Kind::Docs, Phrases("docs, doc, documentation")),
    (
        Kind::Feature,
        Phrases(
            "feature, feat, enhancement, proposal, rfc, rfe, idea, suggestion, request, improvement, fr",
        ),
    ),
    (Kind::Question, Phrases("question, support, help$, usage, how to, q")),
    (Kind::Bug, Phrases("bug, defect, crash, regression, ^fix, bugfix")),
];

/// The narrower sorts of fault, the most specific first.
pub const FAULTS: &[(Category, Phrases)] = &[
    (
        Category::DependencyConflict,
        Phrases(
            "peer dep*, eresolve, dependency conflict*, version conflict*, conflicting dependenc*, conflicting version*, \
         conflicting requirement*, resolve dependenc*, dependency tree, dependency resolution, resolutionimpossible, \
         version solving, failed to select a version, incompatible dependenc*",
        ),
    ),
    (
        Category::BuildIssue,
        Phrases(
            "build fail*, build error*, build issue, build broken, build is broken, build breaks, to build, cant build, cannot build, \
         not build, doesnt build, wont build, when building, while building, error building, ^building, build fix, builds fail, compil*, linker, \
         link error, linking, undefined reference, unresolved external, cmake error, npm run build, cargo build, kompilier*, \
         сборк*, 编译, ビルド",
        ),
    ),
    (
        Category::EnvironmentSetup,
        Phrases(
            "to install, cant install, cannot install, not install, wont install, install fail*, install error, installation, installer, \
         ^install*, pip install, npm install, when installing, setup, set up, setting up, command not found, virtualenv, venv, \
         instalar, instalación, instalação, installier*, установ*, 安装, インストール",
        ),
    ),
    (
        Category::ConfigurationError,
        Phrases(
            "config, configuration, misconfigur*, environment variable*, env var*, env file, settings file, setting is ignored, \
         option is ignored, configuración, configuração, konfiguration*, конфиг*, 配置, 設定",
        ),
    ),
];
