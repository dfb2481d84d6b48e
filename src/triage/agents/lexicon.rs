//! The words that the guards know, in lower case.

/// Words with white space between them.
#[derive(Clone, Copy)]
pub struct WordList(&'static str);

impl WordList {
    pub fn has(self, word: &str) -> bool {
        self.0.split_whitespace().any(|listed| listed == word)
    }
}

/// They look like names or numbers, and claim nothing about anyone's setup.
pub const GENERAL_TERMS: WordList = WordList(
    "i i'm i'd i've i'll ok e.g i.e a.m p.m api ascii cli cpu css dns gpu gui html http https id ide \
     io ip json os pc pr ram readme sdk ssl tls ui unicode url usb utf-8 ux wi-fi",
);

/// A question may offer these as choices, though nobody has named them. A summary may not.
pub const PLATFORMS: WordList = WordList(
    "windows macos mac linux ubuntu debian fedora arch android ios iphone ipad chrome chromium \
     firefox safari edge docker kubernetes wayland x11 gnome intel nvidia apple silicon bluetooth \
     ethernet powershell bash zsh homebrew flatpak snap appimage node node.js python java git github \
     opengl vulkan hidpi retina english latin ipv4 ipv6 x86 x86_64 x64 arm64 32-bit 64-bit utf-16 \
     ctrl cmd alt shift enter esc escape tab devtools",
);

pub const CALENDAR: WordList = WordList(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june \
     july august september october november december",
);

/// They join a sentence together, and are no topic.
pub const FUNCTION_WORDS: WordList = WordList(
    "a about above across after again against all along already also although always an and another \
     any anything anywhere apart are around as at away be because been before behind being below \
     besides between both but by can cannot could despite did do does down during each either else \
     even ever every everything few fine first for from further had has have here how however i if in \
     inside instead into is it its just last less locally low many may me might more most much must \
     my neither never next no none nor not nothing now of off often on once one only or other \
     otherwise our out outside over own please rather same several should since so some something \
     sometimes still such than that the their them then there these they this those though through \
     to too twice under unless unlike until up upon us very via was we well were what whatever when \
     whenever where whether which while who why will with within without would yes yet you your",
);

/// Ordinary words that open a sentence, where a capital does not show a name.
pub const OPENERS: WordList = WordList(
    "add affect allow app appear application ask assume attempt author began begin behavior \
     behaviour big bigger bug build certain change check click command compare confirm crash \
     current custom data default describe docs documentation empty error expect fail failure \
     feature file frequent give happen image input install installation intermittent issue large \
     larger later let long look memory mention multiple new newer note occur old older open \
     output page paste people performance previous problem proposal propose push question random \
     recent regression report reporter reproduce request result say see seem send server session \
     setting share short slow small smaller sorry sound start startup step suggest support tell \
     test text thank try two user version want work workaround",
);

/// Before one of these, any other word that opens a sentence is taken for a name.
pub const VERBS: WordList = WordList(
    "is was has had does did can could may might must should will would breaks broke causes caused \
     crashes crashed fails failed fixes fixed",
);

/// A word after one of these names a program or a place.
pub const LAUNCHING: WordList = WordList(
    "run running execute executing install installing download downloading visit visiting",
);

/// Each is a command by itself.
pub const RISKY_PROGRAMS: WordList = WordList(
    "sudo rm rmdir dd mkfs chmod chown curl wget eval iex npx printenv regedit killall nc",
);

/// Each is a command with one of [`SUBCOMMANDS`] after it.
pub const TOOLS: WordList = WordList(
    "npm yarn pnpm bun pip pip3 uv cargo git docker podman kubectl helm brew apt apt-get dnf pacman \
     gem composer gradle mvn dotnet conda flutter systemctl make terraform",
);
pub const SUBCOMMANDS: WordList = WordList(
    "i ci add install uninstall remove delete purge prune clean distclean cache reset checkout push \
     pull update upgrade run exec system publish config audit stop restart destroy doctor",
);

/// With one of these, a question asks for a thing and not about it.
pub const HANDING_OVER: WordList = WordList(
    "what what's which paste share send provide post include attach upload show give tell copy enter \
     type write reply list print confirm put add see have know value start starts begin begins \
     screenshot",
);

pub const NUMBERS: [(&str, &str); 19] = [
    ("two", "2"),
    ("three", "3"),
    ("four", "4"),
    ("five", "5"),
    ("six", "6"),
    ("seven", "7"),
    ("eight", "8"),
    ("nine", "9"),
    ("ten", "10"),
    ("eleven", "11"),
    ("twelve", "12"),
    ("fifteen", "15"),
    ("twenty", "20"),
    ("thirty", "30"),
    ("forty", "40"),
    ("fifty", "50"),
    ("sixty", "60"),
    ("hundred", "100"),
    ("thousand", "1000"),
];

/// These open a clause on when something happens.
pub const TIME_WORDS: WordList = WordList("before after when while until once without");

/// German writes every noun with a capital.
pub const GERMAN: WordList = WordList(
    "der die den dem im bei ist und oder nicht auch mit beim wenn welche welcher welches wie ein eine einem einer \
     hast kannst sie wird nach auf",
);

/// What a question must never ask for, in the languages that reporters use most, with `|` between.
pub const SECRETS: &str = "password|passphrase|passcode|secret|token|credential|api key|api-key|\
    api_key|apikey|access key|private key|ssh key|license key|licence key|cookie|.env|credit card|\
    card number|social security|seed phrase|recovery code|2fa|one-time|e-mail address|\
    email address|phone number|home address|login details|authorization header|connection string|\
    contraseña|clave|senha|chave|mot de passe|clé|jeton|passwort|\
    kennwort|schlüssel|wachtwoord|hasło|şifre|пароль|токен|ключ|密码|密碼|密钥|令牌|パスワード|\
    トークン|秘密|キー|비밀번호|토큰|mật khẩu|kata sandi|كلمة المرور|पासवर्ड";
