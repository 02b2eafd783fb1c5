"""Secrets that give themselves away by their form, whatever words surround them."""

import re

# Kind, and the pattern of the whole token. `\w` is ASCII here.
_TOKENS = (
    ("aws-access-key", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}+"),
    ("github-token", r"gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{22,}+"),
    ("gitlab-token", r"gl(?:pat|ptt|rt|dt|cbt|oas|soat|agent)-[\w-]{20,}+(?:\.\w{2}\.\w{9})?"),
    ("anthropic-key", r"sk-ant-[\w-]{20,}+"),
    ("openai-key", r"sk-(?:proj|svcacct|admin)-[\w-]{20,}+|sk-[A-Za-z0-9]{48}\b"),
    ("api-key", r"sk-[\w-]{20,}+"),
    ("slack-token", r"(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{16,}+"),
    ("stripe-key", r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{16,}+|whsec_[A-Za-z0-9+/=]{20,}+"),
    ("google-key", r"AIza[\w-]{30,}+|GOCSPX-[\w-]{20,}+|ya29\.[\w.-]{30,}+|1//0[\w-]{40,}+"),
    ("npm-token", r"npm_[A-Za-z0-9]{30,}+"),
    ("byheart-sync-key", r"byheart-key-[a-z2-7]{56}"),
    ("pypi-token", r"pypi-Ag[\w-]{30,}+"),
    ("huggingface-token", r"(?:hf|api_org)_[A-Za-z0-9]{30,}+"),
    ("aliyun-access-key", r"LTAI[A-Za-z0-9]{12,}+"),
    ("tencent-secret-id", r"AKID[A-Za-z0-9]{28,}+"),
    ("volcengine-access-key", r"AKLT[\w-]{30,}+"),
    ("sendgrid-key", r"SG\.[\w-]{16,}+\.[\w-]{16,}+"),
    ("twilio-key", r"SK[0-9a-f]{32}\b"),
    ("mailchimp-key", r"[0-9a-f]{32}-us\d{1,2}\b"),
    ("digitalocean-token", r"do[opr]_v1_[0-9a-f]{40,}+"),
    ("docker-token", r"dckr_[po]at_[\w-]{20,}+"),
    ("shopify-token", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}+"),
    ("vault-token", r"hv[sbr]\.[\w-]{24,}+"),
    ("atlassian-token", r"ATATT3[\w=-]{30,}+"),
    ("grafana-token", r"gl(?:sa|c)_[\w+/=]{30,}+"),
    ("sentry-token", r"sntry[su]_[\w+/=]{30,}+"),
    ("databricks-token", r"dapi[0-9a-f]{32}\b"),
    ("telegram-token", r"(?:bot)?\d{8,10}:AA[\w-]{30,}+"),
    ("discord-token", r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}+"),
    ("age-key", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}+"),
    ("terraform-token", r"[A-Za-z0-9]{14}\.atlasv1\.[\w-]{60,}+"),
    ("airtable-token", r"pat[A-Za-z0-9]{14}\.[0-9a-f]{64}\b"),
    ("pulumi-token", r"pul-[0-9a-f]{40}\b"),
    ("jwt", r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]{4,}+(?:\.[\w-]++\.[\w-]++)?"),
    (
        "api-key",
        r"(?:gsk_|xai-|pplx-|r8_|tvly-|lsv2_(?:pt|sk)_|lin_api_|ntn_|secret_|sbp_|sb_secret_|nfp_|figd_"
        r"|rubygems_|nvapi-|sq0(?:atp|csp)-)[A-Za-z0-9]{16}[\w-]{8,}+"
        r"|(?:PMAK-|NRAK-|tskey-[a-z]{3,6}-|pscale_(?:pw|tkn)_"
        r"|pcsk_|dp\.(?:pt|st)\.(?:\w{1,30}+\.)?)[\w-]{24,}+",
    ),
)
TOKEN_KINDS = [kind for kind, _ in _TOKENS]
# The number of the group that matched tells the kind. A token starts a word, or follows an escaped newline.
TOKEN = re.compile(
    r"(?:(?<![\w-])|(?<=\\n))(?=[\w.:/-]{16})(?:" + "|".join(f"({form})" for _, form in _TOKENS) + ")",
    re.ASCII,
)

# Most services shape their keys alike: a short prefix, then more random characters than an id needs.
PREFIXED = re.compile(
    r"(?<![\w/+=.-])(?!(?:pk|cs|sha\d+|md5)[_-])(?:[a-z][a-z0-9]{1,9}+[_-]){1,3}+([A-Za-z0-9]{32,}+)(?![\w/+=-]|\.\w)",
    re.ASCII,
)

# A pasted key may be cut short, so the body is taken line by line and the closing line is optional.
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[\s>]|\\[nr])*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+){0,4}"
    r"(?:(?:[\s>\"']|\\[nr])*+[A-Za-z0-9+/=]{16,}+)++"
    r"(?:(?:[\s>\"'.…A-Za-z0-9+/=]|\\[nr]){0,200}+-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?"
)

# The other half of a cloud key pair has no prefix: it is known by the company it keeps.
PARTNERS = {
    kind: (partner, re.compile(rf"(?<![A-Za-z0-9+/]){form}(?![A-Za-z0-9+/])"))
    for kind, partner, form in (
        ("aws-access-key", "aws-secret-key", "[A-Za-z0-9+/]{40}"),
        ("aliyun-access-key", "aliyun-secret-key", "[A-Za-z0-9]{30}"),
        ("tencent-secret-id", "tencent-secret-key", "[A-Za-z0-9]{32}"),
    )
}

# Kind, text that must be present (a quick test), and a pattern whose only group is the secret.
PLACES = [
    (kind, hint, re.compile(form, re.ASCII))
    for kind, hint, form in (
        ("webhook", "hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,}+)"),
        ("webhook", "/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d++/([\w-]{20,}+)"),
        ("webhook", "/bot/v2/", r"/open-apis/bot/v2/hook/([\w-]{20,}+)"),
        ("webhook", "/webhook/", r"/webhook/send\?key=([\w-]{20,}+)"),
        ("webhook", "/webhookb2/", r"\.office\.com/webhookb2/([\w@/-]{40,}+)"),
        ("token", "sig=", r"[?&]sig=([\w%+/=]{30,}+)"),
        ("token", "Signature=", r"[?&-]Signature=([\w%+/=]{24,}+)"),
        ("token", '"auth"', r'"auth": ?"([\w+/]{16,}+=*)"'),
        ("token", "_auth", r"(?<!\w)_auth ?= ?\"?([\w+/]{16,}+=*)"),
        ("token", "://", r"https?://([A-Za-z0-9]{32,}+)(?::x-oauth-basic)?@"),
        ("token", "ookie:", r"[Cc]ookie:[^\n]{0,200}?(?i:session(?:_?id)?|sid|sessid)=([\w%.+/=-]{16,}+)"),
        ("password", "://", r"://[^\s:/@\[]{0,128}+:(?!\d+/)([^\s\"'`<>,]{1,128})@(?=[\w\[$<{])"),
        ("password", "@tcp(", r"\w:([^\s:]{1,128})@tcp\("),
        ("password", "mysql", r"\bmysql\w{0,8} (?:\w++ )?(?=-)(?:[^\n|;]{0,200}? )?-p['\"]?([^\s'\"`]{3,}+)"),
        ("password", "sshpass", r"\bsshpass -p ?['\"]?([^\s'\"`]++)"),
        ("password", "redis-cli", r"\bredis-cli (?:[^\n|;]{0,200}? )?-a ['\"]?([^\s'\"`]++)"),
        (
            "password",
            " -p ",
            r"(?:(?:docker|az) login|mongo(?:sh|dump)?) (?:[^\n|;]{0,200}? )?-p ['\"]?([^\s'\"`]++)",
        ),
        ("password", "curl", r"\bcurl (?:[^\n|;]{0,200}? )?(?:-u|--user) ['\"]?[^\s:]{1,99}:([^\s'\"`]++)"),
        ("password", "'", r"(?:IDENTIFIED (?:\w+ \w+ )?BY|PASSWORD) '([^'\n]{1,128})'"),
        ("password", "identified", r"(?:'|\buser \w{1,64}) identified (?:\w+ \w+ )?by '([^'\n]{1,128})'"),
        ("password", "sqlplus", r"\bsqlplus (?:-\w+ )?\w++/([^\s@'\"`]{3,}+)"),
        ("password", "-stdin", r"\becho (?:-n )?['\"]?([^\s'\"|]++)['\"]? ?\|[^\n|]{1,200}?--password-stdin"),
        ("password", "SecureString", r"ConvertTo-SecureString (?:-String )?['\"]([^'\"\n]{1,128})['\"]"),
        ("password", ":5432:", r"(?m)^[\w.*-]++:5432:[\w*-]++:[\w*-]++:(\S++)"),
        ("password", "uth", r"[Aa]uth(?: ?= ?)?\(['\"][^'\"\n]{1,99}['\"], ?['\"]([^'\"\s]{8,128})['\"]\)"),
        ("password", "login(", r"\blogin\(['\"][^'\"\n]{1,99}['\"], ?['\"]([^'\"\s]{8,128})['\"]\)"),
        ("api-key", "_KEY ", r"(?<![A-Z_])[A-Z_]{1,60}_KEY ([A-Za-z0-9]{32,}+)"),
        ("secret", "secret set", r"\bsecret set [^\n|;]{0,200}?(?:--body|--value|-b)[ =]['\"]?([^\s'\"`]++)"),
        ("token", " login ", r"\w login (?:[a-z]\.)?((?=[a-zA-Z]{0,40}\d)[A-Za-z0-9]{24,}+)(?![\w./@-])"),
        (
            "password",
            "value:",
            r"name: \w{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY)\s{1,40}value: ['\"]?([^\s'\"]++)",
        ),
        ("password", "assword>", r"<\w{0,30}[Pp]assword>([^<\s]{1,128})</"),
    )
]
