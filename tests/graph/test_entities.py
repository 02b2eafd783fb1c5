import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.graph.entities.statements import read_note

STATED = {
    "The billing service depends on Redis and postgres.": [
        "billing service depends_on Redis",
        "billing service depends_on PostgreSQL",
    ],
    "billing-api depends on auth-service, which depends on Vault.": [
        "billing-api depends_on auth-service",
        "auth-service depends_on Vault",
    ],
    "Alice owns the search API and the order service uses MySQL.": [
        "Alice owns search API",
        "order service uses MySQL",
    ],
    "The ledger is owned by the platform team.": ["platform team owns ledger"],
    "PayClient depends on Stripe and replaces OldGateway.": [
        "PayClient depends_on Stripe",
        "PayClient replaces OldGateway",
    ],
    "We replaced Memcached with Redis last week.": ["Redis replaces Memcached"],
    "RabbitMQ was replaced by Kafka.": ["Kafka replaces RabbitMQ"],
    "We migrated the jobs from Celery to Temporal.": ["Temporal replaces Celery"],
    "订单服务依赖支付服务和用户中心。": ["订单服务 depends_on 支付服务", "订单服务 depends_on 用户中心"],
    "张伟负责支付网关。库存系统由李娜维护。": ["张伟 owns 支付网关", "李娜 owns 库存系统"],
    "我们用 Kafka 取代了 RabbitMQ。": ["Kafka replaces RabbitMQ"],
    "旧的规则模块已经被风控引擎取代。": ["风控引擎 replaces 规则模块"],
    "我们把缓存从Memcached迁移到Redis。": ["Redis replaces Memcached"],
    "We use pnpm instead of npm.": ["pnpm replaces npm"],
    "We replaced SendGrid with Amazon SES.": ["Amazon SES replaces SendGrid"],
    "Bob owns the deploy pipeline.": ["Bob owns deploy pipeline"],
    "王芳是支付服务的负责人。": ["王芳 owns 支付服务"],
    "The checkout service does not depend on Redis.": [],
    "The checkout service no longer depends on Kafka.": [],
    "If the api gateway uses Nginx, check it.": [],
    "Does auth-service depend on Redis?": [],
    "We might replace Redis with Valkey.": [],
    "It depends on the weather.": [],
    "订单服务不依赖 Redis。": [],
    "我们计划用 Kafka 取代 RabbitMQ。": [],
}


@pytest.mark.parametrize("text", STATED)
def test_relations(text):
    things, statements = read_note(text)
    assert [f"{things[a].name} {relation} {things[b].name}" for a, relation, b in statements] == STATED[text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "charge_card() in src/pay/billing.py fails under Node.js, e.g. in Cart.total; ask Priya.",
            "charge_card identifier, src/pay/billing.py file, Node.js technology, "
            "Cart.total identifier, Priya person",
        ),
        ("The checkout function breaks POST /orders.", "checkout identifier, POST /orders api"),
        ("踩坑：charge_card函数在billing.py里会白屏。", "charge_card identifier, billing.py file"),
        ("@Transactional and @property are ignored there; ask @oncall.", "oncall person"),
        ("Go to https://example.com/a_b.py and react quickly.", ""),
    ],
)
def test_mentions(text, expected):
    assert ", ".join(" ".join(thing) for thing in read_note(text).things.values()) == expected


WORDS = ["Redis", "the ", "a.py", " depends on ", " and ", "依赖", "服务", "张伟", "负责", "x_y", " owns "]
WORDS += list(",.`-@\n\ue000")


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=20).map("".join))
def test_a_statement_joins_two_things_of_its_note(text):
    things, statements = read_note(text)
    assert all(thing.name.strip() for thing in things.values())
    assert all(a != b and {a, b} <= things.keys() for a, _, b in statements)
