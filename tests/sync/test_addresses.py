"""Where a bucket's requests go. Signing an address opens no connection."""

from datetime import timedelta

import obstore
import pytest

from byheart.sync.remote import _bucket
from byheart.sync.settings import Link


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ({}, "s3.us-east-1.amazonaws.com/notes"),
        ({"region": "cn-north-1"}, "s3.cn-north-1.amazonaws.com.cn/notes"),
        ({"endpoint": "https://notes.example.invalid"}, "notes.example.invalid/notes"),
        ({"endpoint": "https://oss-cn-shanghai.aliyuncs.com"}, "notes.oss-cn-shanghai.aliyuncs.com"),
        ({"endpoint": "https://notes.cos.ap-beijing.myqcloud.com"}, "notes.cos.ap-beijing.myqcloud.com"),
    ],
)
def test_the_link_alone_gives_the_address(monkeypatch, given, address):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "https://other.example.invalid")
    monkeypatch.setenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "true")
    link = Link(
        place="s3://notes/mine", key="", bucket={"access_key_id": "a", "secret_access_key": "b", **given}
    )
    signed = obstore.sign(_bucket(link), "GET", "file", timedelta(minutes=1))
    assert signed.partition("?")[0] == f"https://{address}/mine/file"
