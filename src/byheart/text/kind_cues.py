"""The tags and phrases that point to each type of memory."""

# No tag that may name a part of the product, such as `style`, `customer` or `identity`.
TAGS = {
    "profile": "about me|about-me|个人信息|个人资料|用户画像",
    "preference": "pref|habit|偏好|用户偏好|喜好|习惯",
    "entity": "person|people|人物|联系人",
    "event": "meeting|incident|milestone|会议|里程碑",
    "case": "bugfix|bug-fix|postmortem|troubleshooting|solution|案例|排查|故障排查|复盘|问题修复",
    "pattern": "convention|best practice|best-practice|guideline|rule|规范|约定|最佳实践",
    "tool": "tooling|command|工具|命令",
    "skill": "howto|how-to|runbook|procedure|recipe|playbook|技能|流程|步骤",
    "pitfall": "gotcha|caveat|trap|lesson|lessons learned|lesson learned|踩坑|踩坑记录|坑|陷阱|教训|避坑",
    "decision": "adr|决策|决定|技术选型|选型",
    "overview": "architecture|project-knowledge|project knowledge|项目知识|架构|概览|概述|项目概况",
    "environment": "env|环境|环境配置|开发环境",
}

# Phrases of up to three words, by weight; "^" is the start of the note.
CUES = {
    "case": {
        3: "root cause|fixed by|fixed it|solved by|resolved by|the fix was|turned out|traced to"
        "|was caused by|the cause was|the culprit|^ fixed|^ solved|came from|was due to|根因|根本原因"
        "|解决办法|解决方案|解决方法|后解决|排查发现|定位到|后恢复|后正常|后消失|最后发现|原来是",
        2: "fixed|solved|the fix|the cause|went away|solution|就好了|原因是|修复|解决",
        1: "bug|fix|排查|原因",
    },
    "pitfall": {
        3: "gotcha|beware|watch out|be careful|careful|pitfall|silently|footgun|踩坑|有坑|坑|小心|千万|静默",
        2: "otherwise|or else|or it will|breaks|will break|will fail|fails if|fails when|fails on"
        "|fails unless|doesn't work|does not work|hangs|causes|corrupts|fails with|cannot see|by default it"
        "|without one|without it|leaks|swallows|否则|不然|会导致|会报错|会失败|不生效|会丢|注意|失效|乱码"
        "|拿不到|会重复|会覆盖|会阻塞",
        1: "don't|do not|never|fails|unless|must|does not|doesn't|ignores|crashes|even|cannot|can't|or the"
        "|or it|or they|or you|without|wrong|has to|only match|不要|不能|不会|不支持|会被|就会|要先|要加"
        "|要用|要重新|找不到|才能",
    },
    "decision": {
        3: "decided|decision|we chose|chose|opted|settled on|went with|agreed|we picked|ruled out|rejected"
        "|going with|we went|^ using|^ replaced|^ swapped|经过讨论|讨论后|权衡|决定|选择了|选用|选型|敲定"
        "|放弃|最终选|商定|选了",
        2: "we switched|we will|we'll|we dropped|in favour of|in favor of|we keep|we stay|we moved"
        "|^ switched|^ moved|采用|改用|暂不|不再",
        1: "instead of|because|rather than|over|since|因为|而不是",
    },
    "preference": {
        3: "prefer|prefers|preference|user asked|user hates|user expects|i like|i love|i hate|i dislike"
        "|i don't like|user likes|user wants|i want|dislikes|favourite|favorite|i'd rather|i'd like"
        "|用户要求|用户不想|喜欢|偏好|讨厌|习惯|倾向|我希望|用户希望|偏爱",
        2: "preferred|likes|hates|wants|^ please|^ ask|emoji|emojis|explanations|tell me|show me|give me"
        "|answer in|reply in|respond in|ask me|i always|i never|answers|replies|用户确认|回答|回复|问我"
        "|请用|^请不要",
        1: "^ always|^ never|^ use|^ don't|^ keep|^ no|me|my|i|the user|tabs|comments|concise|^不要|给我"
        "|^用户|注释|简洁",
    },
    "profile": {
        3: "my name|i am a|i'm a|i am an|i'm an|i work|i live|user is a|user is an|user works|user lives"
        "|user's name|years of experience|native language|i speak|user speaks|background in|new to|my role"
        "|user studies|user leads|user knows|user has been|user is the|my job|i study|i lead|my timezone"
        "|my time zone|i'm based|我目前|我来自|在读|我叫|我是|我住|我的名字|用户是一|年经验|开发经验|母语"
        "|我负责",
        2: "^ i am|^ i'm|i have been|i've been|^ user is|the user is|^我在|^用户是",
        1: "developer|engineer|experience|background|工程师|经验|工作",
    },
    "skill": {
        3: "how to|^ steps|these steps|procedure|runbook|step 1|步骤|如何|怎么|第一步",
        2: "^ to|流程|然后",
        1: "^ first|then|finally|after that|先|再|最后|方法",
    },
    "event": {
        3: "yesterday|last week|last night|last month|this morning|昨天|上周|昨晚|上个月|今天",
        2: "today|released|shipped|launched|outage|went down|went live|^ deployed|^ merged|happened"
        "|met with|tomorrow|^ on|next week|over the weekend|已于|发布了|上线了|完成了|宕机|明天|下周|召开",
        1: "deployed|migrated|merged|meeting|was|held|joined|completed|finished|上线|发布|会议",
    },
    "overview": {
        3: "architecture|consists of|overview|monorepo|tech stack|this project is|the project is|is made of"
        "|is split into|架构|技术栈|本项目是|这个项目是|组成|目录结构",
        2: "this repo|this repository|this project|the codebase|built with|is built on|written in|layers"
        "|app lets|is a workspace|flow from|talks to|three parts|本项目|分为|个服务|个模块|项目是",
        1: "frontend|backend|contains|modules|services|the app|the system|前端|后端|模块|系统",
    },
    "environment": {
        3: "environment variable|env var|listens on|on port|环境变量|端口",
        2: "port|runs on|hosted|is deployed|installed|macos|ubuntu|wsl|my laptop|my machine|macbook|laptop"
        "|kubernetes contexts|user's shell|is hosted|are hosted|部署在|服务器|运行在|安装在|本机|测试环境"
        "|生产环境|开发环境|本地环境",
        1: "staging|production|cluster|server|database|variable|region|version|bucket|url|ci|windows|local"
        "|host|ram|logs|python|node|jdk|needs|数据库|集群|地址|版本|内存",
    },
    "pattern": {
        3: "convention|pattern|rule of thumb|best practice|naming|规范|约定|命名|惯例",
        2: "^ all|^ every|^ each|whenever|are named|we always|we never|follow|follows|^ always|^ never"
        "|^ keep|^ wrap|^ put|^ name|^ write|^ avoid|^ store|go through|goes through|next to|is stored as"
        "|are stored as|are banned|not allowed|must be|统一|一律|所有|禁止|不许|不得|不允许|必须",
        1: "must|should|always|never|^ when|^ use|^ don't|^ do not|only|go in|live in|belong|at most|under"
        "|before committing|应该|都要|不要|不超过|放在|每个|提交前",
    },
    "tool": {
        2: "command|cli|tool|plugin|^ run|命令|工具|插件",
        1: "^ use|we use|flag|script|scripts|sh|jq|rg|ripgrep|git|docker|kubectl|curl|make|npm|pnpm|uv"
        "|pytest|ruff|option|lists|shows|prints|参数|脚本|^用|^使用|可以|查看",
    },
    "entity": {
        3: "point of contact|is responsible for|owned by|maintained by|reports to|负责人|联系人|对接人",
        2: "owns|maintains|leads|^ contact|is our|is the lead|contractor|who works|product manager|负责"
        "|是我们的|供应商|经理",
        1: "team|company|lead|manager|contact|vendor|customer|团队|公司|客户|找",
    },
}

# A fault is a case once it has been explained or mended, and otherwise a pitfall.
FAULT = (
    r"\b(?:crash(?:ed)?|flaky|hung|froze|broke|leaked|timed out|stopped|oomkilled|deadlock|not found"
    r"|exit code|error \d+|fatal error|panic(?:ked)?|threw|mismatch|n\+1|went out|stale|race condition)\b"
    r"|\bfailed(?: (?:with|on|to|in|at|because|until|when|after|only)\b|[.,:;])"
    r"|[a-z](?:error|exception)\b|\be\d{4}\b"
    r"|报错|报 ?[a-z\d\"]|崩溃|闪退|死锁|卡顿|卡死|白屏|丢失|泄漏|出现过|导致|被拒|打满|变成了"
)
MENDED = (
    r"\b(?:because|came from|caused|now|added|changed|switched|raised|moved|replaced|until)\b"
    r"|原因|是因为|现在|改成|改为|改用|换成|已把|已经|加了|之后"
)
